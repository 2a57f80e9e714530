"""Checks that no general matcher can express. A rule names one as `module.function`."""

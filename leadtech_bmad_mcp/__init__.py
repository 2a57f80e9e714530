"""A tech lead's judgement as a sidecar for coding agents that follow the BMAD method."""

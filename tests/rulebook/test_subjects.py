"""A message names what `subject` finds, or what `$SUBJECT` captures."""

import pytest

from tests.checks.references.changes import hits_of


@pytest.mark.parametrize(
    ("rule", "path", "code", "name"),
    [
        ("common.secret-fallback", "src/keys.ts", "sign(user, process.env.JWT_SECRET || '');", "JWT_SECRET"),
        ("common.secret-fallback", "src/keys.ts", "sign(user, process.env.JWT_SECRET ?? 'my_secret');", "JWT_SECRET"),
        ("common.secret-fallback", "app/keys.py", "key = os.getenv('SECRET_KEY', 'change-me')", "SECRET_KEY"),
        ("common.weak-random", "src/reset.ts", "const resetToken = Math.random().toString(36);", "resetToken"),
        ("common.weak-random", "app/otp.py", "def make_otp():\n    return random.randint(1, 9)", "make_otp"),
        ("frontend.public-secret", "src/ai.ts", "connect(import.meta.env.VITE_OPENAI_KEY);", "VITE_OPENAI_KEY"),
        ("backend.secret-in-log", "src/login.ts", "console.log({ hasPassword, apiKey });", "apiKey"),
        ("backend.secret-in-log", "src/maps.ts", "const maps = process.env.MAPS_KEY;\nconsole.log(maps);", "maps"),
        ("backend.secret-in-log", "app/login.py", "logger.info('sent %s', user.reset_token)", "user.reset_token"),
        ("frontend.effect-without-cleanup", "src/a.tsx", "useEffect(() => { setInterval(tick); });", "setInterval"),
    ],
)
def test_a_hit_names_its_subject(rule, path, code, name):
    assert [hit.detail for hit in hits_of(rule, {}, {path: f"{code}\n"})] == [f"`{name}`"]

"""The one exception whose message is meant for users."""


class UserError(ValueError):
    """A refusal, whose message names the bad value, the consequence and, where there is one, a way out."""


class NotReady(UserError):
    """What was asked for is still being computed. Ask again."""

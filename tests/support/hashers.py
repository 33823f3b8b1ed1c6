from django.contrib.auth.hashers import PBKDF2PasswordHasher


class Quick(PBKDF2PasswordHasher):
    """The real one is slow on purpose. A real server reads these hashes too."""

    iterations = 1000

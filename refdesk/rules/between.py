"""The rules that apply between fights."""

from msgspec import Struct


class Between(Struct, frozen=True):
    pass

"""A fast, deterministic character-animation runtime. See docs/python.md."""
# flake8: noqa: F401,F403
from ._elements import Array as Array
from ._elements import Numbers as Numbers
from ._methods import *
from .assets import *
from .character import *
from .context import *
from .crowd import *
from .enums import *
from .errors import *
from .group import *
from .inspector import *
from .nodes import *
from .structs import *

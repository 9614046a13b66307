"""Right and wrong attempts, by exercise name, from every module of this package."""

from importlib import import_module
from pkgutil import iter_modules

_MODULES = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]
RIGHT = {name: attempts for module in _MODULES for name, attempts in module.RIGHT.items()}
WRONG = {name: attempts for module in _MODULES for name, attempts in module.WRONG.items()}

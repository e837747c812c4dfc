"""The tabs under the viewer. To add one, write a `Panel` and name it here."""

from .attributes import AttributesPanel
from .code import CodePanel
from .costs import CostsPanel
from .exposed import ExposedPanel
from .panel import Panel
from .parameters import ParametersPanel
from .settings import SettingsPanel

PANELS: tuple[type[Panel], ...] = (ParametersPanel, CodePanel, AttributesPanel, ExposedPanel, SettingsPanel, CostsPanel)

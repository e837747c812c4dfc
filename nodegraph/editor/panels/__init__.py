"""The tabs under the viewer. To add one, write a `Panel` and name it here."""

from .attributes import AttributesPanel
from .code import CodePanel
from .costs import CostsPanel
from .curves import CurvesPanel
from .exposed import ExposedPanel
from .live import LivePanel
from .panel import Panel
from .parameters import ParametersPanel
from .settings import SettingsPanel

PANELS: tuple[type[Panel], ...] = (
    ParametersPanel,
    CodePanel,
    AttributesPanel,
    CurvesPanel,
    ExposedPanel,
    SettingsPanel,
    LivePanel,
    CostsPanel,
)

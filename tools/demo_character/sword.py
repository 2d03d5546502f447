"""The sword and its scabbard."""
from . import palette as p
from .mesh import Mesh, Ring, rigid, ring
from .skeleton import SCABBARD_MOUTH, SHEATHED
from .vectors import Vec, X, Y, Z

TIP = 0.60


def _section(z: float, half_width: float, half_thickness: float, sides: int = 6) -> Ring:
    return [SHEATHED.apply(point) for point in ring(Z * z, X * half_width, Y * half_thickness, sides)]


def add_sword(mesh: Mesh) -> None:
    sword = rigid("sword")
    mesh.loft([p.GOLD, _section(-0.098, 0, 0), _section(-0.076, 0.024, 0.02), _section(-0.056, 0.012, 0.012),
               p.LEATHER_DARK, _section(0, 0.016, 0.014), _section(0.06, 0.013, 0.012)], sword)
    guard = [(-0.088, 0.092, 0.0), (-0.07, 0.076, 0.013), (-0.03, 0.068, 0.011), (0.0, 0.07, 0.022)]
    guard += [(-x, z, radius) for x, z, radius in reversed(guard[:-1])]
    mesh.loft([p.GOLD, *([SHEATHED.apply(point) for point in ring(Vec(x, 0, z), Y * radius, Z * radius, 4)]
                         for x, z, radius in guard)], sword)
    mesh.loft([p.STEEL, _section(0.07, 0.025, 0.008, 4), _section(0.25, 0.023, 0.007, 4),
               _section(0.49, 0.03, 0.007, 4), _section(TIP, 0, 0, 4)], sword)
    mouth = SCABBARD_MOUTH
    mesh.loft([p.LEATHER_DARK, _section(mouth, 0, 0), _section(mouth, 0.036, 0.018),
               p.GOLD, _section(mouth, 0.04, 0.02), _section(mouth + 0.035, 0.04, 0.02),
               p.LEATHER_DARK, _section(mouth + 0.035, 0.036, 0.016), _section(0.52, 0.038, 0.016),
               p.GOLD, _section(0.52, 0.041, 0.019), _section(0.57, 0.03, 0.015), _section(TIP + 0.03, 0, 0)],
              rigid("scabbard"))

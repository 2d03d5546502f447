"""Torso, limbs and clothes."""
from . import palette as p
from .mesh import Mesh, Ring, Weights, along, level, rigid, ring
from .skeleton import ANKLE, SHOULDER
from .vectors import Transform, Vec, X, Y, Z, cos, euler, ramp, sin

TORSO = along(Y, (0.95, "hips"), (1.02, "spine"), (1.06, "spine"), (1.16, "chest"))


def _torso(mesh: Mesh) -> None:
    mesh.loft([p.LEGGINGS, level(0.79, 0, 0), level(0.81, 0.09, 0.07), level(0.88, 0.135, 0.088),
               level(0.96, 0.105, 0.08),
               p.TUNIC, level(1.03, 0.094, 0.074), level(1.10, 0.108, 0.086, z=0.006),
               level(1.18, 0.128, 0.106, z=0.016), level(1.24, 0.135, 0.092, z=0.006),
               level(1.295, 0.125, 0.066, z=-0.005), level(1.325, 0.04, 0.04, z=-0.008)], TORSO)
    mesh.loft([p.SKIN, level(1.30, 0.042, 0.042, z=-0.008), level(1.37, 0.036, 0.038, z=-0.005),
               level(1.44, 0.042, 0.044)], along(Y, (1.30, "chest"), (1.35, "neck"), (1.42, "head")), smooth=True)
    for y, z in ((1.055, 0.080), (1.105, 0.095), (1.155, 0.114)):
        mesh.ball(Vec(0, y, z), Vec(0.011, 0.011, 0.008), p.GOLD, TORSO, sides=6)


def _belt(mesh: Mesh) -> None:
    mesh.loft([p.LEATHER, level(0.955, 0.10, 0.08), level(0.955, 0.124, 0.096), level(1.005, 0.11, 0.088),
               level(1.005, 0.09, 0.07)], TORSO)
    buckle = Transform(Vec(0, 0.98, 0.092), euler(Vec(-8, 0, 0)))
    mesh.block(buckle, Vec(0.032, 0.030, 0.009), p.GOLD, TORSO)
    mesh.block(buckle * Transform(Z * 0.006), Vec(0.017, 0.016, 0.005), p.LEATHER_DARK, TORSO)
    pouch = Transform(Vec(-0.135, 0.925, 0.035), euler(Vec(-16, -68, 0)))
    mesh.block(pouch, Vec(0.042, 0.044, 0.026), p.LEATHER, rigid("hips"))
    mesh.block(pouch * Transform(Vec(0, 0.024, 0.004)), Vec(0.045, 0.025, 0.027), p.LEATHER_LIGHT, rigid("hips"))
    mesh.ball(pouch.apply(Vec(0, 0.008, 0.031)), Vec(0.008, 0.008, 0.008), p.GOLD, rigid("hips"), sides=4)


def _skirt(mesh: Mesh) -> None:
    """Half of the tunic's skirt. It is split in front and behind, so that it can follow the thigh."""
    def row(down: float) -> Ring:
        gap = 16 * down ** 2
        angles = [gap + (180 - 1.5 * gap) * step / 6 for step in range(7)]
        return [Vec((0.115 + 0.088 * down ** 0.75) * sin(angle), 0.96 - down * (0.19 + 0.04 * sin(angle)),
                    (0.088 + 0.052 * down ** 0.75) * cos(angle)) for angle in angles]

    def skin(point: Vec) -> Weights:
        thigh = ramp(point.y, 0.94, 0.76) * (0.62 + 0.26 * ramp(point.z, -0.05, 0.08))
        return {"hips": 1 - thigh, "thigh_l": thigh}

    mesh.loft([p.GOLD, row(1), row(0.9), p.TUNIC, row(0.62), row(0.3), row(0)], skin, closed=False)


def _leg(mesh: Mesh) -> None:
    def at(y: float, radius: float, z: float = 0.0) -> Ring:
        return level(y, radius, radius * 1.08, ANKLE.x - 0.012 * ramp(y, 0.6, 0.88), z, sides=8)

    skin = along(Y, (0.07, "foot_l"), (0.15, "shin_l"), (0.43, "shin_l"), (0.53, "thigh_l"), (0.82, "thigh_l"),
                 (0.94, "hips"))
    mesh.loft([p.LEGGINGS, at(0.38, 0.046), at(0.44, 0.049, 0.003), at(0.485, 0.053, 0.008), at(0.54, 0.055, 0.005),
               at(0.66, 0.068, 0.004), at(0.78, 0.076, 0.002), at(0.87, 0.066), at(0.91, 0.03)], skin)
    mesh.loft([p.LEATHER, at(0.05, 0.05, -0.008), at(0.10, 0.046, -0.008), at(0.135, 0.043, -0.008),
               p.LEATHER_DARK, at(0.135, 0.048, -0.008), at(0.16, 0.048, -0.008), at(0.16, 0.043, -0.008),
               p.LEATHER, at(0.27, 0.056, -0.008), at(0.345, 0.057, -0.006),
               p.LEATHER_LIGHT, at(0.335, 0.064, -0.005),
               [point + Y * (0.22 * point.z) for point in at(0.42, 0.071, -0.001)], at(0.405, 0.045)], skin)
    mesh.block(Transform(Vec(ANKLE.x + 0.048, 0.148, -0.008)), Vec(0.005, 0.016, 0.014), p.GOLD, skin)


def _foot(mesh: Mesh) -> None:
    def section(z: float, half_width: float, height: float) -> Ring:
        half = [(1.0, 0.018), (0.95, height * 0.62), (0.5, height)]
        outline = half + [(-x, y) for x, y in reversed(half)]
        return [Vec(ANKLE.x + x * half_width, y, z) for x, y in outline]

    sections = [(-0.062, 0.0, 0.06), (-0.06, 0.03, 0.07), (-0.03, 0.048, 0.10), (0.03, 0.05, 0.112),
                (0.07, 0.055, 0.082), (0.10, 0.057, 0.072), (0.145, 0.048, 0.066), (0.178, 0.024, 0.046),
                (0.182, 0.0, 0.036)]
    skin = along(Z, (0.07, "foot_l"), (0.115, "toe_l"))
    mesh.loft([p.LEATHER, *(section(*each) for each in sections)], skin)
    mesh.loft([p.LEATHER_DARK, *([Vec(ANKLE.x + x * half_width * 1.08, y, z * 1.02)
                                  for x, y in ((1, 0), (1, 0.02), (-1, 0.02), (-1, 0))]
                                 for z, half_width, _ in sections)], skin)


def _arm(mesh: Mesh) -> None:
    def at(x: float, radius: float) -> Ring:
        return ring(Vec(x, SHOULDER.y, SHOULDER.z), Y * radius, Z * radius, 8)

    skin = along(X, (0.36, "upper_arm_l"), (0.44, "forearm_l"), (0.61, "forearm_l"), (0.65, "hand_l"))
    mesh.loft([p.LINEN, at(0.102, 0), at(0.118, 0.036), at(0.155, 0.052), at(0.23, 0.054), at(0.30, 0.06),
               at(0.335, 0.044), p.TUNIC, at(0.335, 0.042), at(0.355, 0.041), at(0.355, 0.033)], skin)
    mesh.loft([p.SKIN, at(0.34, 0.034), at(0.40, 0.033), at(0.44, 0.036), at(0.50, 0.034)], skin, smooth=True)
    mesh.loft([p.LEATHER_LIGHT, at(0.48, 0.03), at(0.47, 0.049), at(0.505, 0.047), p.LEATHER, at(0.505, 0.042),
               at(0.61, 0.031), at(0.65, 0.033)], skin)
    hand = rigid("hand_l")
    mesh.block(Transform(Vec(0.672, SHOULDER.y - 0.002, -0.002)), Vec(0.042, 0.029, 0.041), p.LEATHER, hand)
    for finger in range(4):
        place = Transform(Vec(0.708 - 0.002 * abs(finger - 2), SHOULDER.y - 0.011, -0.031 + 0.0195 * finger))
        mesh.block(place, Vec(0.024, 0.03, 0.0108), p.SKIN, hand)
    thumb = Transform(Vec(0.682, SHOULDER.y - 0.024, 0.04), euler(Vec(0, -10, -28)))
    mesh.block(thumb, Vec(0.03, 0.013, 0.013), p.SKIN, hand)


def add_body(mesh: Mesh, tunic_skirt: bool = True) -> None:
    _torso(mesh)
    _belt(mesh)
    with mesh.both_sides():
        for part in (_skirt, _leg, _foot, _arm)[0 if tunic_skirt else 1:]:
            part(mesh)

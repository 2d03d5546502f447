"""Vectors, rotations and rigid transforms. Angles are degrees."""
from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Iterator


def sin(degrees: float) -> float:
    return math.sin(math.radians(degrees))


def cos(degrees: float) -> float:
    return math.cos(math.radians(degrees))


def ramp(value: float, start: float, end: float) -> float:
    """0 at `start` and 1 at `end`, holding beyond both."""
    return min(max((value - start) / (end - start), 0.0), 1.0)


def ease(amount: float) -> float:
    return amount * amount * (3 - 2 * amount)


def mix(start: float, end: float, amount: float) -> float:
    return start + (end - start) * amount


@dataclass(frozen=True)
class Vec:
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0

    def __iter__(self) -> Iterator[float]:
        return iter((self.x, self.y, self.z))

    def __add__(self, other: Vec) -> Vec:
        return Vec(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: Vec) -> Vec:
        return self + other * -1

    def __mul__(self, factor: float) -> Vec:
        return Vec(self.x * factor, self.y * factor, self.z * factor)

    def dot(self, other: Vec) -> float:
        return self.x * other.x + self.y * other.y + self.z * other.z

    def cross(self, other: Vec) -> Vec:
        return Vec(self.y * other.z - self.z * other.y, self.z * other.x - self.x * other.z,
                   self.x * other.y - self.y * other.x)

    def length(self) -> float:
        return math.sqrt(self.dot(self))

    def unit(self) -> Vec:
        return self * (1 / self.length())

    def across(self, axis: Vec) -> Vec:
        """The nearest unit vector at right angles to the unit vector `axis`."""
        return (self - axis * self.dot(axis)).unit()

    def mix(self, other: Vec, amount: float) -> Vec:
        return self + (other - self) * amount

    def mirrored(self) -> Vec:
        return Vec(-self.x, self.y, self.z)


X, Y, Z = Vec(1, 0, 0), Vec(0, 1, 0), Vec(0, 0, 1)


@dataclass(frozen=True)
class Quat:
    v: Vec = Vec()
    w: float = 1.0

    def __iter__(self) -> Iterator[float]:
        return iter((*self.v, self.w))

    def __mul__(self, other: Quat) -> Quat:
        return Quat(other.v * self.w + self.v * other.w + self.v.cross(other.v), self.w * other.w - self.v.dot(other.v))

    def rotate(self, point: Vec) -> Vec:
        return (self * Quat(point, 0) * self.inverse()).v

    def inverse(self) -> Quat:
        return Quat(self.v * -1, self.w)

    def unit(self) -> Quat:
        scale = 1 / math.sqrt(self.v.dot(self.v) + self.w * self.w)
        return Quat(self.v * scale, self.w * scale)

    def near(self, other: Quat) -> Quat:
        """The same rotation, in the hemisphere of `other`."""
        return self if self.v.dot(other.v) + self.w * other.w >= 0 else Quat(self.v * -1, -self.w)

    def mix(self, other: Quat, amount: float) -> Quat:
        other = other.near(self)
        return Quat(self.v.mix(other.v, amount), self.w + (other.w - self.w) * amount).unit()

    def mirrored(self) -> Quat:
        return Quat(self.v.mirrored() * -1, self.w)


def turn(axis: Vec, degrees: float) -> Quat:
    return Quat(axis * sin(degrees / 2), cos(degrees / 2))


def euler(angles: Vec) -> Quat:
    """Euler angles: x pitches forwards, y turns to the character's left, and z leans to its right."""
    return turn(Y, angles.y) * turn(X, angles.x) * turn(Z, angles.z)


def arc(start: Vec, end: Vec) -> Quat:
    """The shortest-arc rotation from one direction to another."""
    return Quat(start.unit().cross(end.unit()), 1 + start.unit().dot(end.unit())).unit()


def align(axis: Vec, side: Vec, to_axis: Vec, to_side: Vec) -> Quat:
    """Takes `axis` to `to_axis`, and `side` as near to `to_side` as that allows."""
    swing, to_axis = arc(axis, to_axis), to_axis.unit()
    have, want = swing.rotate(side).across(to_axis), to_side.across(to_axis)
    return turn(to_axis, math.degrees(math.atan2(have.cross(want).dot(to_axis), have.dot(want)))) * swing


@dataclass(frozen=True)
class Transform:
    position: Vec = Vec()
    rotation: Quat = Quat()

    def __mul__(self, other: Transform) -> Transform:
        return Transform(self.apply(other.position), self.rotation * other.rotation)

    def apply(self, point: Vec) -> Vec:
        return self.position + self.rotation.rotate(point)

    def inverse(self) -> Transform:
        return Transform(self.rotation.inverse().rotate(self.position * -1), self.rotation.inverse())

    def columns(self) -> list[float]:
        return [value for axis in (X, Y, Z) for value in (*self.rotation.rotate(axis), 0)] + [*self.position, 1]

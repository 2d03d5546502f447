using System.Numerics;

namespace Lissom
{
    public partial struct WorldCollider
    {
        /// <summary>Bodies stay on the side that the normal points to.</summary>
        public static WorldCollider Plane(WorldPoint point, Vector3 normal) =>
            new(point, WorldShape.Plane, 0, normal, 0, Quaternion.Identity);

        public static WorldCollider Sphere(WorldPoint center, float radius) =>
            new(center, WorldShape.Sphere, 0, default, radius, Quaternion.Identity);

        public static WorldCollider Capsule(WorldPoint a, WorldPoint b, float radius)
        {
            var center = new WorldPoint((a.X + b.X) / 2, (a.Y + b.Y) / 2, (a.Z + b.Z) / 2);
            var axis = new Vector3((float)(b.X - a.X), (float)(b.Y - a.Y), (float)(b.Z - a.Z));
            return new(center, WorldShape.Capsule, 0, axis / 2, radius, Quaternion.Identity);
        }

        /// <summary>`size` is the full edge lengths.</summary>
        public static WorldCollider Box(WorldPoint center, Vector3 size, Quaternion? rotation = null) =>
            new(center, WorldShape.Box, 0, size / 2, 0, rotation ?? Quaternion.Identity);
    }
}

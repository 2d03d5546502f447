using System.Numerics;
using System.Runtime.InteropServices;

namespace Lissom
{
    /// <summary>An affine matrix as three rows of four, the translation in the last column: three float4s on a GPU.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Matrix
    {
        public float M00, M01, M02, M03;
        public float M10, M11, M12, M13;
        public float M20, M21, M22, M23;

        public readonly Vector3 Translation => new(M03, M13, M23);

        /// <summary>System.Numerics multiplies row vectors, so this is the transpose.</summary>
        public readonly Matrix4x4 ToMatrix4x4() =>
            new(M00, M10, M20, 0, M01, M11, M21, 0, M02, M12, M22, 0, M03, M13, M23, 1);

        public static Matrix FromMatrix4x4(Matrix4x4 m)
        {
            Matrix rows;
            (rows.M00, rows.M01, rows.M02, rows.M03) = (m.M11, m.M21, m.M31, m.M41);
            (rows.M10, rows.M11, rows.M12, rows.M13) = (m.M12, m.M22, m.M32, m.M42);
            (rows.M20, rows.M21, rows.M22, rows.M23) = (m.M13, m.M23, m.M33, m.M43);
            return rows;
        }
    }

    public partial struct Transform
    {
        public Transform(Vector3 translation) : this(translation, Quaternion.Identity, Vector3.One) { }

        public static Transform Identity => new(Vector3.Zero);
    }

    public partial struct WorldTransform
    {
        public WorldTransform(WorldPoint position) : this(position, Quaternion.Identity, Vector3.One) { }

        public WorldTransform(WorldPoint position, Quaternion rotation) : this(position, rotation, Vector3.One) { }

        public static WorldTransform Identity => new(default(WorldPoint));
    }
}

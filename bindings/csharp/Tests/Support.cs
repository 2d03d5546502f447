using System;
using System.Collections.Generic;
using System.IO;
using System.Numerics;
using System.Threading;

namespace Lissom.Tests
{
    internal static class Support
    {
        public const float Dt = 1f / 60;
        public const string PlaysReach = "{'format': 1, 'output': 'a', 'nodes': {'a': {'type': 'clip', 'clip': 'reach'}}}";

        private static byte[]? heroPack;

        public static string InRoot(string path) => Path.Combine(Environment.GetEnvironmentVariable("LISSOM_ROOT") ?? "", path);

        public static Graph Hero(Context context) =>
            Graph.LoadPack(context, heroPack ??= Graph.Load(context, InRoot("demo/hero.json")).MakePack());

        /// <summary>A hand, listed before its arm, that goes from 1 to 3 along X in a second. The arm is 2 up.</summary>
        public static Model Arm(Context context)
        {
            var model = new Model(new Skeleton(context, new SkeletonArrays
            {
                Names = new[] { "händ", "arm" },
                Parents = new[] { 1, -1 },
                Rest = new[] { new Transform(Vector3.UnitX), new Transform(new Vector3(0, 2, 0)) },
            }));
            var keys = new Keys { Times = new float[] { 0, 1 }, Values = new float[] { 1, 0, 0, 3, 0, 0 } };
            model.AddClip(new RawClip { Name = "reach", Tracks = new[] { new BoneTrack { Bone = "händ", Translation = keys } } });
            return model;
        }

        public static Graph ArmGraph(Context context, string json = PlaysReach) => Arm(context).ParseGraph(json.Replace('\'', '"'));

        public static void Expect(bool holds, string what)
        {
            if (!holds) throw new InvalidOperationException($"expected: {what}");
        }

        public static void Equal<T>(T found, T wanted) =>
            Expect(EqualityComparer<T>.Default.Equals(found, wanted), $"{wanted}, not {found}");

        public static void Near(Vector3 found, float x, float y, float z) =>
            Expect(Vector3.Distance(found, new Vector3(x, y, z)) < 1e-3, $"{x} {y} {z}, not {found}");

        public static T Throws<T>(Action work, string words = "") where T : Exception
        {
            try
            {
                work();
            }
            catch (T error)
            {
                Expect(error.Message.Contains(words), $"\"{words}\" in \"{error.Message}\"");
                return error;
            }
            throw new InvalidOperationException($"expected a {typeof(T).Name}");
        }

        /// <summary>Mono scans stacks conservatively, so what is to be collected is made on a thread that then ends.</summary>
        public static void Abandon(Action work)
        {
            var thread = new Thread(() => work());
            thread.Start();
            thread.Join();
            Collect();
        }

        public static void Collect()
        {
            for (int i = 0; i < 3; ++i)
            {
                GC.Collect();
                GC.WaitForPendingFinalizers();
            }
        }
    }
}

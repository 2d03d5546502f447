// bindings/bench/crowd.cpp in C#: Bench GRAPH CHARACTERS FRAMES
using System;
using System.Diagnostics;
using System.Globalization;
using Lissom;

using var context = new Context();
var graph = Graph.Load(context, args[0]);
int count = int.Parse(args[1], CultureInfo.InvariantCulture), frames = int.Parse(args[2], CultureInfo.InvariantCulture);
int speed = graph.FindParameter("speed");
var crowd = new Crowd(context);
var group = crowd.Spawn(graph, count);
group.SetSkinTarget(0, new Matrix[count * graph.Skeleton().Skin(0).Joints.Length]);

float[] speeds = new float[count];
double[] times = new double[frames];
for (int frame = 0; frame < frames; ++frame)
{
    long start = Stopwatch.GetTimestamp();
    for (int i = 0; i < count; ++i) speeds[i] = ((i % 256) + (frame % 64)) / 64f;
    group.Set(speed, speeds);
    crowd.Tick(1f / 60);
    times[frame] = 1000.0 * (Stopwatch.GetTimestamp() - start) / Stopwatch.Frequency;
}
Array.Sort(times);
Console.WriteLine(FormattableString.Invariant($"{times[frames / 2]:F6} {group[count - 1].Hash:x16}"));

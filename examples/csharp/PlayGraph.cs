// Plays a graph: the character runs, draws its sword, and the game handles its events.
using System;
using Lissom;

using var context = new Context();
var graph = Graph.Load(context, args.Length > 0 ? args[0] : "demo/hero.json");
var skeleton = graph.Skeleton();
int speed = graph.FindParameter("speed"), armed = graph.FindParameter("armed");
var hero = new Character(graph);
var skin = new Matrix[skeleton.Skin(0).Joints.Length];

for (int frame = 0; frame < 60; ++frame)
{
    hero.Set(speed, 4);
    if (frame == 20) hero.Play("switch_weapon");
    hero.Tick(1f / 60);

    foreach (var fired in hero.Events)
    {
        Console.WriteLine($"frame {frame}: {fired.Name}");
        if (fired.Name == "grab") hero.Set(armed, 1);
    }
    hero.WriteSkinMatrices(0, skin); // A renderer uploads these matrices.
}

var hand = hero.ModelPose[skeleton.Find("hand_r")].Translation;
Console.WriteLine(FormattableString.Invariant($"the hand is at {hand.X:F3} {hand.Y:F3} {hand.Z:F3}"));
Console.WriteLine($"hash {hero.Hash:x16}");

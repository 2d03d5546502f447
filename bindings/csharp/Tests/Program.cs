using System;
using System.Linq;
using System.Reflection;

namespace Lissom.Tests
{
    /// <summary>Runs each public method of the classes named ...Tests. The SDK has no test framework of its own.</summary>
    internal static class Program
    {
        private static int Main(string[] args)
        {
            if (args.Length == 2) return Replay(args[0], args[1]);
            var tests = typeof(Program).Assembly.GetTypes()
                .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static)).ToList();
            int passed = tests.Count(Passes);
            Console.WriteLine($"{passed} of {tests.Count} tests passed");
            return passed > 0 && passed == tests.Count ? 0 : 1;
        }

        private static bool Passes(MethodInfo test)
        {
            try
            {
                using var context = new Context();
                test.Invoke(null, test.GetParameters().Length == 0 ? null : new object[] { context });
                return true;
            }
            catch (TargetInvocationException error)
            {
                Console.WriteLine($"FAILED {test.Name}: {error.InnerException}");
                return false;
            }
        }

        /// <summary>Prints the hash that tests/platforms/replay.cpp does.</summary>
        private static int Replay(string graphPath, string scriptPath)
        {
            using var context = new Context();
            var graph = Graph.Load(context, graphPath);
            var script = Script.Load(scriptPath, graph);
            var character = new Character(graph, new CharacterOptions { ApplyRootMotion = !script.HasPath });
            ulong folded = 0xcbf29ce484222325;
            for (int frame = 0; frame <= 240; ++frame)
            {
                script.Apply(character, (frame - 1) / 60.0, frame / 60.0);
                character.Tick(frame == 0 ? 0 : 1f / 60);
                folded = (folded ^ character.Hash) * 0x100000001b3;
            }
            Console.WriteLine($"{folded:x16}");
            return 0;
        }
    }
}

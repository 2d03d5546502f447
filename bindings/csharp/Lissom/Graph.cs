using Lissom.Native;

namespace Lissom
{
    /// <summary>Immutable, and shared by any number of characters.</summary>
    public sealed partial class Graph
    {
        /// <summary>The same graph in another context, without a copy; for example from a loading thread's.</summary>
        public Graph Share(Context context) => Call.NotNull(context).Share(this);
    }
}

using System;

namespace Lissom
{
    /// <summary>The library refused a call. The message names the cause.</summary>
    public sealed class LissomException : Exception
    {
        public LissomException(ErrorCode code, string message) : base(message) => Code = code;

        public ErrorCode Code { get; }
    }
}

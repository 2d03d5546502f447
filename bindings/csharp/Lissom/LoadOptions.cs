using System;
using System.IO;
using System.Runtime.InteropServices;
using Lissom.Native;

namespace Lissom
{
    public sealed unsafe partial class GraphOptions
    {
        private static readonly IntPtr ReportPointer = Callback.PointerTo<RawGraphOptions.ReportCallback>(OnReport);

        /// <summary>Receives every note, warning and error, where the exception has only the first error.</summary>
        public Action<Severity, string>? Report { get; set; }

        internal void AddCallbacks(in Call call, ref RawGraphOptions raw)
        {
            raw.User = call.User(this);
            if (Report != null) raw.Report = ReportPointer;
        }

        [MonoPInvokeCallback(typeof(RawGraphOptions.ReportCallback))]
        private static void OnReport(void* user, Severity severity, byte* message) =>
            Callback.Run(user, Names.Decode(message), (GraphOptions self, string text) => self.Report?.Invoke(severity, text));
    }

    public sealed unsafe partial class LoadOptions
    {
        private static readonly IntPtr ReadPointer = Callback.PointerTo<RawFileOptions.ReadCallback>(OnRead);
        private static readonly IntPtr ProgressPointer = Callback.PointerTo<RawFileOptions.ProgressCallback>(OnProgress);
        private static readonly IntPtr FilePointer = Callback.PointerTo<RawFileOptions.FileCallback>(OnFile);

        /// <summary>Reads every file, in place of the disk. For one that is missing, it returns null.</summary>
        public Func<string, byte[]?>? Read { get; set; }

        public Action<double>? Progress { get; set; }

        /// <summary>Receives the path of every file that a graph names, itself included, even when loading fails.</summary>
        public Action<string>? File { get; set; }

        internal void AddCallbacks(in Call call, ref RawFileOptions raw)
        {
            raw.User = call.User(this);
            if (Read != null) raw.Read = ReadPointer;
            if (Progress != null) raw.Progress = ProgressPointer;
            if (File != null) raw.File = FilePointer;
        }

        [MonoPInvokeCallback(typeof(RawFileOptions.ReadCallback))]
        private static ErrorCode OnRead(void* user, byte* path, void** data, nuint* size)
        {
            var status = ErrorCode.Io;
            Callback.Run(user, Names.Decode(path), (LoadOptions self, string name) =>
            {
                byte[]? bytes = self.ReadOrNull(name);
                status = bytes == null ? ErrorCode.NotFound : ErrorCode.Ok;
                if (bytes == null) return;
                *data = (void*)ThreadState.Current.Keep(bytes, GCHandleType.Pinned).AddrOfPinnedObject();
                *size = (nuint)bytes.Length;
            });
            return status;
        }

        [MonoPInvokeCallback(typeof(RawFileOptions.ProgressCallback))]
        private static void OnProgress(void* user, double fraction) =>
            Callback.Run(user, fraction, static (LoadOptions self, double done) => self.Progress?.Invoke(done));

        [MonoPInvokeCallback(typeof(RawFileOptions.FileCallback))]
        private static void OnFile(void* user, byte* path) =>
            Callback.Run(user, Names.Decode(path), static (LoadOptions self, string name) => self.File?.Invoke(name));

        /// <summary>An importer tries several places for a side file, so a missing one is no failure yet.</summary>
        private byte[]? ReadOrNull(string path)
        {
            try
            {
                return Read?.Invoke(path);
            }
            catch (IOException error) when (error is FileNotFoundException or DirectoryNotFoundException)
            {
                return null;
            }
        }
    }
}

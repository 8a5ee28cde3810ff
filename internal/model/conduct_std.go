package model

// stdConducts describes the standard library, whose code a proof never reads: some hosts
// give no facts about it. A function that is not listed is refused.
var stdConducts = []table[Conduct]{
	// Computation.
	{"cmp math math/bits math/cmplx unicode unicode/utf16 html path hash/adler32 go/token go/constant go/version net/netip unique structs time/tzdata", conducts{
		{"FileSet.Add* FileSet.Re* File.Add* File.Set* File.Merge*", acts},
		{"*.UnmarshalText *.UnmarshalBinary", mutates},
		{"*.AppendTo *.AppendText *.AppendBinary", changes(1)},
		{"AppendRune", mutates},
		{"*", computes},
	}},
	{"strconv unicode/utf8", conducts{{"Append* EncodeRune", mutates}, {"*", computes}}},
	{"strings bytes", conducts{
		{"Builder.String Builder.Len Builder.Cap Buffer.String Buffer.Len Buffer.Cap Buffer.Bytes Buffer.Available Reader.Len Reader.Size Replacer.Replace", computes},
		{"Builder.* Buffer.Write Buffer.WriteString Buffer.WriteByte Buffer.WriteRune Buffer.Reset Buffer.Grow Buffer.Truncate", mutates},
		{"Buffer.* Reader.* Replacer.*", acts},
		{"Clone Join Repeat Split* Fields* NewBufferString NewReader", makes},
		{"*", computes},
	}},
	{"slices golang.org/x/exp/slices", conducts{
		{"Sort SortFunc SortStableFunc Reverse Compact* Delete* Insert Replace AppendSeq Grow", mutates},
		{"Clone Collect Concat Repeat Sorted*", makes},
		{"*", computes},
	}},
	{"maps golang.org/x/exp/maps", conducts{{"Copy Insert DeleteFunc Clear", mutates}, {"Clone Collect Keys Values", makes}, {"*", computes}}},
	{"sort", conducts{
		{"Strings Ints Float64s Slice SliceStable *.Sort *.Swap", mutates},
		{"*", computes}, // Sort has the effects of Swap
	}},
	{"container/list container/ring container/heap", conducts{
		{"New", makes},
		{"*.Len *.Front *.Back Element.Next Element.Prev", computes},
		{"*", acts},
	}},
	{"iter", conducts{{"*", acts}}},
	{"errors", conducts{{"As", changes(1)}, {"*", computes}}},
	{"fmt", conducts{
		{"Print*", outputs},
		{"Append*", mutates},
		{"Scan*", actsBy(ByHost)},
		{"Sscan* Fscan*", acts},
		{"State.Write", outputs},
		{"State.* Sprint* Fprint* Errorf FormatString", computes}, // Fprint has the effects of Write
	}},
	{"regexp regexp/syntax", conducts{{"Regexp.Longest Regexp.UnmarshalText", mutates}, {"Regexp.Expand* Regexp.AppendText", changes(1)}, {"*", computes}}},
	{"math/big", conducts{
		{"New*", makes},
		{"*.Cmp *.CmpAbs *.Sign *.String *.Text *.Int64 *.Uint64 *.Float64 *.IsInt64 *.IsUint64 *.IsInt *.BitLen *.Bit *.Bytes *.MarshalJSON *.MarshalText " +
			"*.GobEncode *.FloatString *.RatString *.Num *.Denom *.Prec *.ProbablyPrime *.TrailingZeroBits Jacobi", computes},
		{"Int.QuoRem Int.DivMod Int.GCD Int.Rand Int.FillBytes *.Append *.AppendText *.Format *.Scan Float.Int Float.Rat Float.MantExp", acts},
		{"*", mutates},
	}},
	{"reflect", conducts{
		{"Value.Pointer Value.UnsafePointer Value.UnsafeAddr Value.InterfaceData", reads(ByAddress)},
		{"Value.MapRange Value.Seq Value.Seq2 MapIter.Reset", reads(ByOrder)},
		{"Value.Call Value.CallSlice", actsBy(ByUnknownCode)},
		{"Select Value.Recv Value.TryRecv Value.TrySend", actsBy(ByTiming)},
		{"Value.Set* Value.Clear Value.Grow Value.Send Value.Close MapIter.Next Copy Append* Swapper", acts},
		{"*", computes},
	}},

	// Encoders, hashes and streams.
	{"encoding/hex encoding/base64 encoding/base32 encoding/ascii85 encoding/pem", conducts{
		{"*.EncodeToString *.DecodeString *.EncodedLen *.DecodedLen *.WithPadding *.Strict EncodeToString DecodeString EncodedLen DecodedLen EncodeToMemory Dump NewEncoding", computes},
		{"*", acts},
	}},
	{"encoding/binary", conducts{
		{"Put* Append* Encode", mutates},
		{"*.PutUint16 *.PutUint32 *.PutUint64 *.AppendUint16 *.AppendUint32 *.AppendUint64", changes(1)},
		{"Read* Decode", acts},
		{"*", computes},
	}},
	{"encoding/json encoding/xml encoding/asn1", conducts{
		{"Marshal* Valid Number.* RawMessage.MarshalJSON ObjectIdentifier.* *.Error", computes},
		{"Unmarshal", changes(1)},
		{"Marshaler.* Unmarshaler.*", actsBy(ByUnknownCode)},
		{"*", acts},
	}},
	{"encoding/json/v2 github.com/go-json-experiment/json", conducts{
		{"Marshal", Conduct{Unsure: true}},
		{"MarshalWrite MarshalEncode", Conduct{Does: Acts, Unsure: true}},
		{"Unmarshal*", acts},
		{"*", computes},
	}},
	{"encoding/gob", conducts{
		{"Encoder.Encode*", actsBy(ByProcess)}, // it numbers the types in the order in which the process meets them
		{"*", acts},
	}},
	{"encoding/json/jsontext encoding/csv bufio text/tabwriter text/scanner archive/tar archive/zip compress/gzip compress/zlib compress/flate compress/lzw compress/bzip2 " +
		"mime/quotedprintable go/ast go/format go/printer go/scanner image image/color image/png index/suffixarray", conducts{
		{"OpenReader FileInfoHeader", actsBy(ByHost)},
		{"NewPackage MergePackageFiles PackageExports FilterPackage CommentMap.* Fprint Print", actsBy(ByOrder)},
		{"Source IsExported", computes},
		{"*", acts},
	}},
	{"text/template html/template", conducts{
		{"*.ParseFiles *.ParseGlob ParseFiles ParseGlob", actsBy(ByHost)},
		{"*.Templates *.DefinedTemplates", reads(ByOrder)},
		{"*.Execute *.ExecuteTemplate *.Name *.Lookup Must New HTMLEscapeString JSEscapeString", computes},
		{"*", acts},
	}},
	{"mime", conducts{{"TypeByExtension ExtensionsByType", reads(ByHost)}, {"Parse* Format*", computes}}},
	{"mime/multipart", conducts{{"NewWriter", actsBy(ByChance)}, {"Reader.ReadForm", actsBy(ByHost)}, {"*", acts}}},
	{"hash", conducts{{"*.Reset", mutates}, {"*.Sum", changes(1)}, {"*", computes}}},
	{"crypto/md5 crypto/sha1 crypto/sha256 crypto/sha512 crypto/sha3 crypto/hmac hash/crc32 hash/crc64 hash/fnv " +
		"github.com/cespare/xxhash golang.org/x/crypto/blake2b golang.org/x/crypto/blake2s golang.org/x/crypto/sha3 golang.org/x/crypto/ripemd160", conducts{
		{"*.Write *.WriteString *.Reset", mutates},
		{"*.Sum", changes(1)},
		{"*.Read ShakeSum*", acts},
		{"New*", makes},
		{"*", computes},
	}},
	{"crypto", conducts{{"Hash.*", computes}}},
	{"crypto/subtle crypto/hkdf crypto/pbkdf2 crypto/aes crypto/cipher", conducts{
		{"NewGCMWithRandomNonce", reads(ByChance)},
		{"ConstantTimeCompare ConstantTimeEq Key Expand Extract New*", computes},
		{"*", acts},
	}},
	{"crypto/ed25519 crypto/ecdsa crypto/rsa", conducts{
		{"Verify* NewKeyFromSeed *.Public *.Equal *.Seed", computes},
		{"Generate* SignASN1 SignPSS Encrypt*", reads(ByChance)},
	}},
	{"hash/maphash", conducts{{"*", reads(ByProcess)}}},
	{"io io/ioutil", conducts{
		{"*.Write *.WriteString *.WriteByte *.Close", outputs},
		{"WriteString Discard", computes}, // it has the effects of Write
		{"Pipe", reads(ByTiming)},
		{"ReadFile ReadDir Temp*", reads(ByHost)},
		{"Copy* ReadAll ReadFull ReadAtLeast New* Multi* LimitReader TeeReader NopCloser WriteFile LimitedReader.* SectionReader.*", acts},
	}},
	{"embed", conducts{{"*", computes}}},
	{"io/fs", conducts{{"FileMode.* PathError.* ValidPath", computes}, {"ReadFile ReadDir WalkDir Glob Sub Stat", acts}, {"FileInfo.ModTime", reads(ByHost)}}},

	// Logs and metrics.
	{"log log/slog expvar runtime/trace", conducts{
		{"Fatal* Logger.Fatal*", quits},
		{"Panic* Logger.Panic*", acts},
		{"Int.Value Int.String Float.Value Float.String String.Value Map.String Map.Do Do Var.* Func.*", reads(ByProcess)},
		{"Level.Unmarshal* LevelVar.Unmarshal*", mutates},
		{"Level.*", computes},
		{"Value.* Attr.* Record.Attrs Record.NumAttrs", reads(ByUnknownCode)}, // these read a log's data back
		{"*", logging},
	}},

	// Goroutines.
	{"sync", conducts{
		{"WaitGroup.Go", Conduct{Does: Spawns, With: 1}},
		{"*.TryLock *.TryRLock Cond.*", actsBy(ByTiming)},
		{"Mutex.* RWMutex.* Locker.* WaitGroup.* Map.Load Map.Range Pool.* OnceFunc OnceValue*", syncs},
		{"Map.*", Conduct{Does: Changes, Syncs: true}},
		{"*", acts},
	}},
	{"sync/atomic", conducts{
		{"Load* *.Load", syncs},
		{"Add* *.Add", Conduct{Does: Changes, Syncs: true, Adds: true}},
		{"*", Conduct{Does: Changes, Syncs: true}},
	}},
	{"context", conducts{
		{"Context.Done Context.Err Cause AfterFunc", reads(ByTiming)},
		{"Context.Deadline WithTimeout* WithDeadline*", reads(ByClock)},
		{"*", computes},
	}},

	// The world outside.
	{"time", conducts{
		{"Now Since Until", reads(ByClock)},
		{"After AfterFunc Tick NewTimer NewTicker Timer.* Ticker.*", actsBy(ByClock)},
		{"Local Time.Local Unix UnixMilli UnixMicro", reads(ByZone)},
		{"LoadLocation", reads(ByHost)},
		{"*.UnmarshalJSON *.UnmarshalText *.UnmarshalBinary *.GobDecode", mutates},
		{"Time.Append*", changes(1)},
		{"*", computes},
	}},
	{"math/rand math/rand/v2", conducts{
		{"New*", makes},
		{"Rand.* Zipf.* PCG.* ChaCha8.* Source.* Source64.*", acts}, // the seed is an argument or state
		{"Read Shuffle Seed", actsBy(ByChance)},
		{"*", reads(ByChance)},
	}},
	{"crypto/rand uuid", conducts{{"Read", actsBy(ByChance)}, {"Parse MustParse UUID.String UUID.Compare", computes}, {"*", reads(ByChance)}}},
	{"os", conducts{
		{"Getenv LookupEnv Environ ExpandEnv TempDir UserHomeDir UserCacheDir UserConfigDir", reads(ByEnvironment)},
		{"Args Getpid Getppid Getuid Geteuid Getgid Getegid Getgroups Getwd Executable", reads(ByProcess)},
		{"CreateTemp MkdirTemp", actsBy(ByChance)},
		{"Hostname Stdin", reads(ByHost)},
		{"Stdout Stderr Expand IsExist IsNotExist IsPermission IsPathSeparator File.Name *.Error *.Unwrap", computes},
		{"File.Write File.WriteString File.Close File.Sync", outputs},
		{"Create WriteFile Mkdir MkdirAll Remove RemoveAll Rename Chmod Exit Setenv", acts},
		{"*", actsBy(ByHost)},
	}},
	{"path/filepath", conducts{{"Abs", reads(ByProcess)}, {"Walk* Glob EvalSymlinks", actsBy(ByHost)}, {"*", computes}}},
	{"flag", conducts{{"NewFlagSet FlagSet.*", acts}, {"Value.* Getter.*", actsBy(ByUnknownCode)}, {"*", actsBy(ByProcess)}}},
	{"runtime", conducts{
		{"GOOS GOARCH NumCPU GOMAXPROCS", reads(ByHost)},
		{"Gosched KeepAlive GC Error.*", computes},
		{"SetFinalizer AddCleanup", actsBy(ByTiming)},
		{"*", reads(ByProcess)},
	}},
	{"runtime/debug runtime/metrics runtime/pprof", conducts{{"PrintStack", logging}, {"*", reads(ByProcess)}}},
	{"weak", conducts{{"*", reads(ByTiming)}}},
	{"os/exec", conducts{{"Command CommandContext", Conduct{Fresh: true, Depends: ByEnvironment}}, {"*", actsBy(ByHost)}}},
	{"os/user os/signal syscall plugin database/sql net/rpc net/smtp crypto/tls go/build", conducts{{"Errno.*", computes}, {"*", actsBy(ByHost)}}},
	{"net", conducts{
		{"IP.UnmarshalText", mutates},
		{"Parse* IP.* IPNet.* IPMask.* HardwareAddr.* IPv4* IPv6* CIDRMask JoinHostPort SplitHostPort", computes},
		{"*", actsBy(ByHost)},
	}},
	{"net/url", conducts{
		{"Values.Set Values.Add Values.Del", Conduct{Does: Changes, Keyed: true}},
		{"URL.UnmarshalBinary", mutates},
		{"Parse ParseQuery ParseRequestURI URL.Query", makes},
		{"*", computes},
	}},
	{"net/http net/textproto", conducts{
		{"Header.Set Header.Add Header.Del MIMEHeader.Set MIMEHeader.Add MIMEHeader.Del", mutates},
		{"Header.* MIMEHeader.* Cookie.* StatusText Canonical* DetectContentType NoBody ResponseWriter.Header " +
			"Request.Context Request.FormValue Request.PostFormValue Request.PathValue Request.Cookie* Request.UserAgent Request.BasicAuth Request.WithContext", computes},
		{"ResponseWriter.*", outputs},
		{"Error NotFound Redirect SetCookie NewRequest* Request.SetBasicAuth Request.AddCookie Request.ParseForm Request.Clone HandlerFunc.*", acts},
		{"Handler.* RoundTripper.*", actsBy(ByUnknownCode)},
		{"*", actsBy(ByHost)},
	}},
	{"net/http/httptest", conducts{{"NewRecorder NewRequest*", makes}, {"ResponseRecorder.*", acts}}},
}

package model

import (
	"go/token"

	"github.com/detvet/detvet/internal/guess"
)

var stdlib = []Table{
	// Sources, sorts and sequences.
	{"maps", []Group{
		{"Keys", Row{Op: Keys}},
		{"Values", Row{Op: Values}},
		{"All", Row{Op: Entries}},
		{"Clone Collect", Row{Op: Gather}},
		{"Equal EqualFunc", exact},
	}},
	{"slices golang.org/x/exp/slices", []Group{
		{"Sort", Row{Op: Sort}},
		{"SortFunc", Row{Op: Sort, With: 1}},
		{"SortStableFunc", Row{Op: Sort, With: 1, Stable: true}},
		{"Sorted", Row{Op: Sorted}},
		{"SortedFunc", Row{Op: Sorted, With: 1}},
		{"SortedStableFunc", Row{Op: Sorted, With: 1, Stable: true}},
		{"MinFunc MaxFunc", Row{Op: Extreme, With: 1}},
		{"Compact", Row{Op: Compact}},
		{"CompactFunc", Row{Op: Compact, With: 1}},
		{"Clone Collect Values Repeat", copies},
		{"Concat", Row{Op: Copy, Data: From(0)}},
		{"All Backward", Row{Op: Indexed, Data: Only(0)}},
		{"AppendSeq", Row{Op: Append}},
		{"Insert", Row{Op: Insert}},
		{"Clip Grow Delete DeleteFunc Replace", Row{Op: Same}},
		{"Equal EqualFunc Compare CompareFunc", equal},
		{"Contains* Min Max", exact},
		{"Index*", Row{Op: Measure, Data: From(0), Locates: true}},
		{"BinarySearch* IsSorted*", measure},
		{"Reverse", idle},
	}},
	{"sort", []Group{
		{"Strings Ints Float64s StringSlice.Sort IntSlice.Sort Float64Slice.Sort", Row{Op: Sort}},
		{"Slice", Row{Op: Sort, With: 1}},
		{"SliceStable", Row{Op: Sort, With: 1, Stable: true}},
		{"Sort", Row{Op: SortByLess}},
		{"Stable", Row{Op: SortByLess, Stable: true}},
		{"Reverse", Row{Op: Same}},
		{"*", measure},
	}},
	{"container/heap", []Group{
		{"Push", Row{Op: Push}},
		{"Pop", Row{Op: Pop}},
		{"Init Fix", Row{Op: SortByLess, Stable: true}},
		{"Remove", inert},
	}},
	{"container/list", []Group{
		{"List.PushBack List.PushFront", Row{Op: Link}},
		{"List.InsertBefore List.InsertAfter", Row{Op: Link, Doubt: guess.SortedByHand}},
		{"List.MoveBefore List.MoveAfter", Row{Op: Relink, Doubt: guess.SortedByHand}},
		{"List.Front List.Back", Row{Op: End}},
		{"Element.Next Element.Prev", Row{Op: Neighbor}},
		{"List.Remove", Row{Op: Unlink}},
		{"List.Init", Row{Op: Reset}},
		{"New List.Len List.MoveToFront List.MoveToBack", exact},
		{"*", measure},
	}},
	{"iter", []Group{{"Pull Pull2", Row{Op: Pull}}}},
	{"cmp", []Group{{"Or", derive}, {"*", exact}}},
	{"sync", []Group{
		{"Map.Range", Row{Op: Each, With: 1}},
		{"WaitGroup.Go", Row{Op: Spawn, With: 1}},
		{"Mutex.* RWMutex.* WaitGroup.* Locker.*", idle},
		{"Map.* Cond.* Pool.*", inert},
	}},
	{"reflect", []Group{
		{"Value.MapKeys", Row{Op: Keys}},
		{"Value.MapRange", Row{Op: Entries}},
		{"MapIter.Key MapIter.Value", Row{Op: Current}},
		{"DeepEqual", equal},
		{"ValueOf Indirect Value.Interface Value.Elem", Row{Op: Same}},
		{"Value.String Value.Int Value.Uint Value.Float Value.Bytes", derive},
		{"*", measure},
	}},

	// Text.
	{"strings bytes", []Group{
		{"Builder.Write* Buffer.Write Buffer.WriteString Buffer.WriteByte Buffer.WriteRune", writes},
		{"Buffer.WriteTo Reader.WriteTo", Row{Op: Emit, Data: Only(0), With: 1}},
		{"Builder.Reset Buffer.Reset Buffer.Truncate", Row{Op: Reset}},
		{"Builder.Len Buffer.Len Builder.Cap Buffer.Cap Count Index* LastIndex* Compare", exact},
		{"NewReplacer", Row{Op: Derive, Data: From(0), Overlaps: true}},                     // where two patterns match, the first wins
		{"Replace ReplaceAll", Row{Op: Derive, Data: From(0), Joins: true, Overlaps: true}}, // each sees what those before it have left
		{"Builder.Grow Buffer.Grow Buffer.AvailableBuffer", idle},
		{"Equal", equal},
		{"Join", join},
		{"Split* Fields* Lines", Row{Op: Split, Data: Only(0)}},
		{"Cut", lossy},
		{"*", derive},
	}},
	{"fmt", []Group{
		{"Sprint Sprintln Append Appendln", Row{Op: Derive, Data: From(0), Format: Fmt, Joins: true}},
		{"Sprintf", Row{Op: Derive, Data: From(0), Format: Printf, Joins: true}},
		{"Appendf", Row{Op: Derive, Data: From(0), Format: Printf, Joins: true}},
		{"Fprint Fprintln", Row{Op: Emit, Data: From(1), Format: Fmt}},
		{"Fprintf", Row{Op: Emit, Data: From(1), Format: Printf}},
		{"Print Println", Row{Op: Print, Data: From(0), Format: Fmt}},
		{"Printf", Row{Op: Print, Data: From(0), Format: Printf}},
		{"Errorf", logs},
		{"Stringer.String", Row{Op: Measure, Data: Only(0)}},
		{"State.Write", writes},
		{"*", inert},
	}},
	{"strconv encoding/hex encoding/base64 encoding/base32 unicode/utf8", []Group{
		{"NewEncoder", Row{Op: Wrap, Data: From(0)}},
		{"Append* Encoding.Append*", join},
		{"*", derive},
	}},
	{"path path/filepath", []Group{
		{"Dir Ext Split", lossy},
		{"Join", join},
		{"Base Clean Rel Abs ToSlash FromSlash", derive},
	}},
	{"math math/bits unicode html", []Group{{"*", derive}}},
	{"regexp", []Group{{"Compile* MustCompile*", measure}, {"*", derive}}},
	{"math/big", []Group{
		{"NewInt NewRat NewFloat", Row{Op: Number, Data: From(0)}},
		{"*.Add", compute(token.ADD)},
		{"*.Sub", compute(token.SUB)},
		{"*.Mul", compute(token.MUL)},
		{"*.Quo Int.Div Int.Rsh", compute(token.QUO)},
		{"Int.Mod Int.Rem", compute(token.REM)},
		{"Int.And", compute(token.AND)},
		{"Int.Or", compute(token.OR)},
		{"Int.Xor", compute(token.XOR)},
		{"Int.Lsh", compute(token.SHL)},
		{"*.Set *.SetInt *.SetInt64 *.SetUint64 *.SetFloat64 *.SetString *.Neg *.Abs *.Sqrt Int.SetBytes Int.SetBit Int.Exp Int.GCD Int.ModInverse Rat.SetFrac*", compute(token.ILLEGAL)},
		{"*.String *.Text *.Append *.MarshalText Int.MarshalJSON *.Int64 *.Uint64 *.Float64 Int.Bytes Int.FillBytes Rat.FloatString Rat.RatString", derive},
		{"*", measure},
	}},
	{"net/url", []Group{{"QueryEscape PathEscape Values.Encode", derive}, {"ParseQuery URL.Query", measure}}},
	{"go/format", []Group{
		{"Source", Row{Op: Gofmt, Data: Only(0), Class: Write, To: GeneratedCode}},
		{"Node", Row{Op: Emit, Data: Only(2), Format: Exported, To: GeneratedCode}},
	}},
	{"go/printer", []Group{
		{"Fprint", Row{Op: Emit, Data: Only(2), Format: Exported, To: GeneratedCode}},
		{"Config.Fprint", Row{Op: Emit, Data: Only(3), With: 1, Format: Exported, To: GeneratedCode}},
	}},

	// Syntax trees. A walk is in map order only for the deprecated ast.Package, and the type checker prints only when it is being debugged.
	{"go/ast", []Group{
		{"Inspect", Row{Op: Visit, With: 1}},
		{"PreorderStack", Row{Op: Visit, With: 2}},
		{"Preorder Walk", measure},
	}},
	{"go/types", []Group{{"*", measure}}},

	// Writers.
	{"io io/ioutil", []Group{
		{"Discard", option(Discard)},
		{"WriteString Copy CopyN CopyBuffer PipeWriter.Write", Row{Op: Emit, Data: Only(1)}},
		{"MultiWriter", Row{Op: Wrap, Data: From(0)}},
		{"WriteFile", Row{Op: Consume, Data: Only(1), Class: Write}},
		{"ReadAll NopCloser", derive},
		{"LimitReader TeeReader NewSectionReader", Row{Op: Derive, Data: Only(0)}},
		{"MultiReader", join},
	}},
	{"os", []Group{
		{"Stdout", option(Stdout)},
		{"Stderr", option(Stderr)},
		{"Create OpenFile", Row{Op: Measure, Data: From(0), Trait: File}},
		{"File.Write File.WriteString", writes},
		{"WriteFile", Row{Op: Consume, Data: Only(1), Class: Write}},
		{"Root.WriteFile", Row{Op: Consume, Data: Only(2), Class: Write}},
		{"Exit", Row{Op: Inert, Exits: true}},
		{"*", measure},
	}},
	{"bufio text/tabwriter compress/gzip compress/zlib compress/flate compress/lzw", []Group{
		{"NewWriter*", wraps},
		{"Writer.Write*", writes},
		{"Writer.Reset", Row{Op: Reset, Data: Only(1)}},
		{"Writer.Init", Row{Op: Aim, Data: Only(1)}},
		{"Writer.*", inert},
	}},
	{"archive/tar", []Group{
		{"NewWriter", wraps},
		{"Writer.Write", writes},
		{"Writer.WriteHeader", Row{Op: Emit, Data: Only(1), Format: Tar}},
		{"Writer.*", inert},
	}},
	{"archive/zip mime/multipart encoding/csv", []Group{
		{"NewWriter", wraps},
		{"Writer.Write* Writer.Create* Writer.Copy", writes},
		{"Writer.*", inert},
	}},
	{"net/http", []Group{
		{"Error", Row{Op: Consume, Data: Only(1), Class: Write}},
		{"Header.Write Header.WriteSubset", Row{Op: Emit, Data: Only(0), With: 1}},
		{"NewRequest", Row{Op: Hold, Data: Only(2), Field: "Body"}},
		{"NewRequestWithContext", Row{Op: Hold, Data: Only(3), Field: "Body"}},
		{"Client.Do", seldomMatters(Row{Op: Deliver, Data: Only(1), Field: "Body", Class: Write, To: RequestBody})},
		{"Client.Post", seldomMatters(deliver(Only(3), RequestBody))},
		{"Post", seldomMatters(deliver(Only(2), RequestBody))},
		{"Client.* Transport.* Get PostForm Head", measure},
	}},
	{"os/exec", []Group{
		{"Command", Row{Op: Hold, Data: From(0), Field: "Args"}},
		{"CommandContext", Row{Op: Hold, Data: From(1), Field: "Args"}},
		{"Cmd.String", Row{Op: Derive, Data: Only(0), Field: "Args", Joins: true}},
		{"Cmd.Run Cmd.Start Cmd.Output Cmd.CombinedOutput", seldomMatters(Row{Op: Deliver, Data: Only(0), Field: "Args", Class: Write, To: CommandLine})},
		{"*", measure},
	}},
	{"database/sql", []Group{
		{"DB.Exec DB.Query DB.QueryRow DB.Prepare Tx.Query Tx.QueryRow Tx.Prepare", seldomMatters(deliver(Only(1), SQLStatement))},
		{"DB.ExecContext DB.QueryContext DB.QueryRowContext DB.PrepareContext Tx.QueryContext Tx.QueryRowContext Tx.PrepareContext " +
			"Conn.ExecContext Conn.QueryContext Conn.QueryRowContext Conn.PrepareContext", seldomMatters(deliver(Only(2), SQLStatement))},
		// Two transactions that lock the same rows in another order may deadlock.
		{"Tx.Exec", seldomMatters(inTurn(1, SQLStatement))},
		{"Tx.ExecContext", seldomMatters(inTurn(2, SQLStatement))},
		{"*", measure},
	}},
	{"syscall context runtime runtime/debug runtime/pprof runtime/trace unsafe unique crypto/rand", []Group{
		{"*", measure},
	}},
	{"sync/atomic", []Group{
		{"Value.Store Pointer.Store", Row{Op: Keep}},
		{"Value.Load Pointer.Load", Row{Op: Kept}},
		{"*", measure},
	}},
	{"math/rand math/rand/v2", []Group{
		{"Shuffle", Row{Op: Permute, With: 1}}, // a Rand of one's own may have a fixed seed
		{"*", measure},
	}},

	// Encoders.
	{"encoding/json", []Group{
		{"Marshal MarshalIndent", marshal(0, JSON, SortsMaps)},
		{"NewEncoder", wraps},
		{"Encoder.Encode", encode(1, JSON, SortsMaps)},
		{"Indent Compact HTMLEscape", Row{Op: Emit, Data: Only(1)}},
		{"DefaultOptionsV1", option(SortsMaps)},
		{"*", inert},
	}},
	{"encoding/json/v2 github.com/go-json-experiment/json", []Group{
		{"Marshal", marshal(0, JSON, ShufflesMaps)},
		{"MarshalWrite MarshalEncode", encode(1, JSON, ShufflesMaps)},
		{"Deterministic", option(SortsMaps)},
		{"JoinOptions", option(NoTrait)},
		{"*", inert},
	}},
	{"encoding/json/jsontext github.com/go-json-experiment/json/jsontext", []Group{
		{"NewEncoder", wraps},
		{"Encoder.WriteToken Encoder.WriteValue", encode(1, JSON, SortsMaps)},
		{"String Int Uint Float", derive},
		{"*", inert},
	}},
	{"encoding/gob", []Group{
		{"NewEncoder", wraps},
		{"Encoder.Encode", Row{Op: Emit, Data: Only(1), Class: Encode, Format: Gob, Trait: ShufflesMaps, Always: true}},
		{"*", inert},
	}},
	{"encoding/xml", []Group{
		{"Marshal*", marshal(0, XML, SortsMaps)},
		{"NewEncoder", wraps},
		{"Encoder.Encode*", encode(1, XML, SortsMaps)},
	}},
	{"encoding/asn1", []Group{{"Marshal*", marshal(0, ASN1, SortsMaps)}}},
	{"encoding/binary", []Group{
		{"Write", Row{Op: Emit, Data: Only(2)}},
		{"Put*", Row{Op: Fill, Data: Only(1)}},
		{"ByteOrder.Put* bigEndian.Put* littleEndian.Put*", Row{Op: Fill, Data: Only(2), With: 1}},
		{"*", join},
	}},
	{"text/template html/template", []Group{
		{"Template.Execute", Row{Op: Emit, Data: Only(2), With: 1, Class: Encode, Format: Template}},
		{"Template.ExecuteTemplate", Row{Op: Emit, Data: Only(3), With: 1, Class: Encode, Format: Template}},
		{"*", derive},
	}},

	// Hashes. A type that implements hash.Hash needs no row.
	{"crypto/md5 crypto/sha1 crypto/sha256 crypto/sha512 crypto/sha3 hash/adler32 hash/crc32 hash/crc64 hash/fnv", []Group{
		{"Sum* Checksum* Update", hashes},
		{"New*", inert},
	}},
	{"crypto/hmac", []Group{{"New", Row{Op: Consume, Data: Only(1), Class: Hash}}}},
	{"crypto/ed25519 crypto/ecdsa crypto/rsa", []Group{{"Sign* PrivateKey.Sign Verify*", hashes}}},
	{"hash/maphash", []Group{
		{"String Bytes Comparable Hash.Sum Hash.Sum64", Row{Op: Seeded, Data: From(0)}},
		{"Hash.Write*", writes},
		{"Hash.Reset", Row{Op: Reset}},
		{"*", inert},
	}},

	// Logs.
	{"log", []Group{
		{"Fatal* Panic* Logger.Fatal* Logger.Panic*", fatal},
		{"Writer Logger.Writer", option(Stderr)},
		{"*", logs},
	}},
	{"log/slog", []Group{{"*", logs}}},
	{"errors", []Group{{"New", logs}, {"*", measure}}},
	{"testing", []Group{
		{"common.Fatal* common.Skip common.Skipf TB.Fatal* TB.Skip TB.Skipf", fatal},
		{"common.Log* common.Error* TB.Log* TB.Error*", logs},
		{"T.* B.* F.* TB.* common.*", measure},
	}},

	// Time.
	{"time", []Group{
		{"Local", option(LocalZone)},
		{"Now", Row{Op: Now, Trait: Clock}},
		{"Unix UnixMilli UnixMicro Time.Local", Row{Op: LocalTime}},
		{"Time.UTC", Row{Op: InZone}},
		{"Time.In", Row{Op: InZone, With: 1}},
		{"Date", Row{Op: Civil, With: 7}},
		{"ParseInLocation", Row{Op: Civil, With: 2}},
		{"Time.Add Time.Round Time.Truncate", Row{Op: Same}},
		{"Time.AddDate", Row{Op: Calendar}},
		{"Time.Unix* Time.Sub Time.Compare Time.Nanosecond Time.Second Since Until", Row{Op: Instant, Data: From(0)}},
		{"Time.Location AfterFunc", measure},
		{"*", derive},
	}},
	{"io/fs", []Group{{"FileInfo.ModTime", Row{Op: LocalTime}}}},
}

// compute is the row of z.Op(x, y), which sets z to x op y.
func compute(op token.Token) Row { return Row{Op: Compute, Data: From(1), Operator: op} }

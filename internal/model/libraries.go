package model

var libraries = []Table{
	// Collections.
	{"golang.org/x/exp/maps", []Group{
		{"Keys", Row{Op: Keys}},
		{"Values", Row{Op: Values}},
	}},
	{"github.com/samber/lo", []Group{
		{"Keys UniqKeys", Row{Op: Keys}},
		{"Values UniqValues", Row{Op: Values}},
	}},
	{"github.com/deckarep/golang-set", []Group{
		{"Set.ToSlice Set.String Set.MarshalJSON Set.Iter Elements", Row{Op: Keys}},
		{"Set.Each", Row{Op: Each, With: 1}},
		{"*", measure},
	}},
	{"k8s.io/apimachinery/pkg/util/sets", []Group{
		{"Set.UnsortedList String.UnsortedList Int.UnsortedList Int32.UnsortedList Int64.UnsortedList Byte.UnsortedList", Row{Op: Keys}},
		{"List String.List Int.List Int32.List Int64.List Byte.List", exact},
	}},
	{"golang.org/x/sync/errgroup", []Group{
		{"Group.Go Group.TryGo", Row{Op: Spawn, With: 1}},
	}},

	// JSON.
	{"github.com/json-iterator/go", []Group{
		{"Marshal MarshalIndent MarshalToString", marshal(0, JSON, ShufflesMaps)},
		{"API.Marshal API.MarshalIndent API.MarshalToString", marshal(1, JSON, SortsMaps)},
		{"NewEncoder", Row{Op: Wrap, Data: Only(0), Trait: ShufflesMaps}},
		{"API.NewEncoder", Row{Op: Wrap, Data: Only(1)}},
		{"Encoder.Encode", encode(1, JSON, SortsMaps)},
		{"ConfigDefault ConfigFastest Config.Froze", option(ShufflesMaps)},
		{"ConfigCompatibleWithStandardLibrary Config.SortMapKeys", option(SortsMaps)},
	}},
	{"github.com/bytedance/sonic", []Group{
		{"Marshal MarshalIndent MarshalString", marshal(0, JSON, ShufflesMaps)},
		{"API.Marshal API.MarshalIndent API.MarshalToString", marshal(1, JSON, SortsMaps)},
		{"API.NewEncoder", Row{Op: Wrap, Data: Only(1)}},
		{"Encoder.Encode", encode(1, JSON, SortsMaps)},
		{"ConfigDefault ConfigFastest Config.Froze", option(ShufflesMaps)},
		{"ConfigStd Config.SortMapKeys", option(SortsMaps)},
	}},
	{"github.com/goccy/go-json", []Group{
		{"Marshal MarshalIndent MarshalNoEscape MarshalWithOption MarshalIndentWithOption", marshal(0, JSON, SortsMaps)},
		{"NewEncoder", wraps},
		{"Encoder.Encode Encoder.EncodeWithOption", encode(1, JSON, SortsMaps)},
		{"UnorderedMap", option(ShufflesMaps)},
	}},
	{"github.com/segmentio/encoding/json", []Group{
		{"Marshal MarshalIndent", marshal(0, JSON, SortsMaps)},
		{"NewEncoder", wraps},
		{"Encoder.Encode", encode(1, JSON, SortsMaps)},
	}},

	// Other encoders.
	{"google.golang.org/protobuf/proto", []Group{
		{"Marshal", marshal(0, Exported, ShufflesMaps)},
		{"MarshalOptions.Marshal", marshal(1, Exported, ShufflesMaps)},
		{"MarshalOptions.MarshalAppend", marshal(2, Exported, ShufflesMaps)},
		{"MarshalOptions.Deterministic", option(SortsMaps)},
		{"Equal", equal},
		{"RangeExtensions", Row{Op: Each, With: 1}},
	}},
	{"google.golang.org/protobuf/reflect/protoreflect", []Group{
		{"Map.Range Message.Range", Row{Op: Each, With: 1}},
	}},
	{"google.golang.org/protobuf/encoding/protojson", []Group{
		{"Marshal", marshal(0, JSON, PerBuild)},
		{"MarshalOptions.Marshal", marshal(1, JSON, PerBuild)},
		{"Format", Row{Op: Derive, Data: Only(0), Format: JSON, Trait: PerBuild}},
		{"MarshalOptions.Format", Row{Op: Derive, Data: Only(1), Format: JSON, Trait: PerBuild}},
	}},
	{"google.golang.org/protobuf/encoding/prototext", []Group{
		{"Marshal", marshal(0, Exported, PerBuild)},
		{"MarshalOptions.Marshal", marshal(1, Exported, PerBuild)},
		{"Format", Row{Op: Derive, Data: Only(0), Format: Exported, Trait: PerBuild}},
		{"MarshalOptions.Format", Row{Op: Derive, Data: Only(1), Format: Exported, Trait: PerBuild}},
	}},
	{"github.com/vmihailenco/msgpack", []Group{
		{"Marshal", marshal(0, Msgpack, ShufflesMaps)},
		{"NewEncoder", wraps},
		{"Encoder.Encode", encode(1, Msgpack, ShufflesMaps)},
		{"Encoder.SetSortMapKeys", Row{Op: Configure, Trait: SortsSomeMaps}},
	}},
	{"github.com/fxamacker/cbor", []Group{
		{"Marshal", marshal(0, CBOR, ShufflesMaps)},
		{"EncMode.Marshal", marshal(1, CBOR, SortsMaps)},
		{"NewEncoder", Row{Op: Wrap, Data: Only(0), Trait: ShufflesMaps}},
		{"EncMode.NewEncoder", Row{Op: Wrap, Data: Only(1)}},
		{"Encoder.Encode", encode(1, CBOR, SortsMaps)},
		{"EncOptions.EncMode* EncOptions.UserBufferEncMode* SortFastShuffle", option(ShufflesMaps)},
		{"CoreDetEncOptions CanonicalEncOptions CTAP2EncOptions EncOptions.Sort", option(SortsMaps)},
	}},
	{"go.mongodb.org/mongo-driver/bson", []Group{
		{"Marshal", marshal(0, BSON, ShufflesMaps)},
	}},
	{"gopkg.in/yaml go.yaml.in/yaml", sortingEncoder(YAML)},
	{"github.com/goccy/go-yaml", sortingEncoder(GoccyYAML)},
	{"github.com/BurntSushi/toml github.com/pelletier/go-toml", sortingEncoder(TOML)},
	{"sigs.k8s.io/yaml github.com/ghodss/yaml", []Group{
		{"Marshal", marshal(0, JSONAsYAML, SortsMaps)},
	}},
	{"github.com/davecgh/go-spew/spew", []Group{
		{"Sdump", Row{Op: Derive, Data: From(0), Trait: ShufflesMaps}},
		{"ConfigState.Sdump", Row{Op: Derive, Data: From(1), Trait: ShufflesMaps}},
		{"Fdump", Row{Op: Emit, Data: From(1), Trait: ShufflesMaps}},
		{"ConfigState.Fdump ConfigState.Fprintf", Row{Op: Emit, Data: From(2), With: 1, Trait: ShufflesMaps}},
		{"ConfigState.SortKeys", option(SortsMaps)},
	}},

	// Hashes.
	{"github.com/detvet/detvet/detkey", []Group{
		{"Marshal Sum", Row{Op: Consume, Data: Only(0), Class: Hash, Format: Canonical, Trait: SortsMaps}},
	}},
	{"github.com/mitchellh/hashstructure github.com/gohugoio/hashstructure", []Group{
		{"Hash", Row{Op: Consume, Data: Only(0), Class: Hash, Format: Hashstructure, Trait: SortsMaps}},
		{"HashOptions.SlicesAsSets", option(SortsSlices)},
	}},
	{"github.com/cespare/xxhash github.com/zeebo/xxh3 github.com/spaolacci/murmur3 github.com/twmb/murmur3", []Group{
		{"Sum* Hash* StringSum* SeedSum* SeedStringSum*", hashes},
	}},
	{"golang.org/x/crypto/blake2b golang.org/x/crypto/blake2s golang.org/x/crypto/sha3 github.com/zeebo/blake3 lukechampine.com/blake3", []Group{
		{"Sum* ShakeSum*", hashes},
	}},

	// Loggers.
	{"go.uber.org/zap github.com/rs/zerolog github.com/rs/zerolog/log github.com/sirupsen/logrus k8s.io/klog github.com/go-logr/logr", []Group{
		{"Fatalf Fatalln Exitf Logger.Fatalf SugaredLogger.Fatal* Entry.Fatal*", fatal},
		{"*", logs},
	}},
}

// sortingEncoder returns the rows of a package that has the API of encoding/json, and sorts maps as that does.
func sortingEncoder(format Format) []Group {
	return []Group{
		{"Marshal", marshal(0, format, SortsMaps)},
		{"NewEncoder", wraps},
		{"Encoder.Encode", encode(1, format, SortsMaps)},
	}
}

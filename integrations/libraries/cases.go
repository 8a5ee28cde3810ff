// Package libraries calls real libraries. Its test checks that the methods of
// Cases which detvet reports are those whose results vary.
package libraries

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"text/template"
	"time"

	burntsushi "github.com/BurntSushi/toml"
	"github.com/bytedance/sonic"
	"github.com/cespare/xxhash/v2"
	"github.com/davecgh/go-spew/spew"
	mapset "github.com/deckarep/golang-set/v2"
	"github.com/fxamacker/cbor/v2"
	goccy "github.com/goccy/go-json"
	goccyyaml "github.com/goccy/go-yaml"
	hugohash "github.com/gohugoio/hashstructure"
	jsoniter "github.com/json-iterator/go"
	"github.com/mitchellh/hashstructure/v2"
	pelletier "github.com/pelletier/go-toml/v2"
	"github.com/samber/lo"
	segmentio "github.com/segmentio/encoding/json"
	"github.com/spaolacci/murmur3"
	"github.com/vmihailenco/msgpack/v5"
	"github.com/zeebo/blake3"
	"go.mongodb.org/mongo-driver/v2/bson"
	goyaml "go.yaml.in/yaml/v3"
	"golang.org/x/crypto/blake2b"
	"golang.org/x/crypto/sha3"
	expmaps "golang.org/x/exp/maps"
	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/wrapperspb"
	yaml2 "gopkg.in/yaml.v2"
	yaml3 "gopkg.in/yaml.v3"
	"k8s.io/apimachinery/pkg/util/sets"
	sigsyaml "sigs.k8s.io/yaml"
)

// Cases has a method for each use of a library. Each returns a digest.
type Cases struct{}

// A Digest is not text, so to return one is no sink.
type Digest struct{ sum string }

func digest(data []byte, err error) Digest {
	if err != nil {
		panic(err)
	}
	return Digest{fmt.Sprint(sha256.Sum256(data))}
}

var (
	ints    = map[string]int{}
	texts   = map[string]string{}
	message = &structpb.Struct{Fields: map[string]*structpb.Value{}}

	deterministic = proto.MarshalOptions{Deterministic: true}
	fastest       = jsoniter.ConfigFastest
)

func init() {
	for i, name := range strings.Split("abcdefghijkl", "") {
		ints[name], texts[name], message.Fields[name] = i, name, structpb.NewNumberValue(float64(i))
	}
}

func (Cases) JSON() Digest {
	return digest(json.Marshal(ints))
}

func (Cases) Proto() Digest {
	return digest(proto.Marshal(message)) // want
}

func (Cases) ProtoOptions() Digest {
	return digest(proto.MarshalOptions{AllowPartial: true}.Marshal(message)) // want
}

func (Cases) ProtoDeterministic() Digest {
	return digest(proto.MarshalOptions{Deterministic: true}.Marshal(message))
}

func (Cases) ProtoSharedOptions() Digest {
	return digest(deterministic.Marshal(message))
}

func (Cases) ProtoWithoutMaps() Digest {
	return digest(proto.Marshal(wrapperspb.String("a")))
}

func (Cases) ProtoRange() Digest {
	var keys []byte
	fields := message.ProtoReflect().Get(message.ProtoReflect().Descriptor().Fields().ByName("fields")).Map()
	fields.Range(func(key protoreflect.MapKey, _ protoreflect.Value) bool { // want
		keys = append(keys, key.String()...)
		return true
	})
	return digest(keys, nil)
}

func (Cases) ProtoRangeCounted() Digest {
	count := byte(0)
	message.ProtoReflect().Range(func(protoreflect.FieldDescriptor, protoreflect.Value) bool {
		count++
		return true
	})
	return digest([]byte{count}, nil)
}

func (Cases) Jsoniter() Digest {
	return digest(jsoniter.Marshal(ints)) // want
}

func (Cases) JsoniterFastest() Digest {
	return digest(jsoniter.ConfigFastest.Marshal(ints)) // want
}

func (Cases) JsoniterVariable() Digest {
	return digest(fastest.Marshal(ints)) // want
}

func (Cases) JsoniterCompatible() Digest {
	return digest(jsoniter.ConfigCompatibleWithStandardLibrary.Marshal(ints))
}

func (Cases) JsoniterFrozen() Digest {
	return digest(jsoniter.Config{SortMapKeys: true}.Froze().Marshal(ints))
}

func (Cases) Sonic() Digest {
	return digest(sonic.Marshal(ints)) // want
}

func (Cases) SonicStd() Digest {
	return digest(sonic.ConfigStd.Marshal(ints))
}

func (Cases) Goccy() Digest {
	return digest(goccy.Marshal(ints))
}

func (Cases) GoccyUnordered() Digest {
	return digest(goccy.MarshalWithOption(ints, goccy.UnorderedMap())) // want
}

func (Cases) Segmentio() Digest {
	return digest(segmentio.Marshal(ints))
}

func (Cases) Msgpack() Digest {
	return digest(msgpack.Marshal(texts)) // want
}

func (Cases) CBOR() Digest {
	return digest(cbor.Marshal(ints)) // want
}

func (Cases) BSON() Digest {
	return digest(bson.Marshal(ints)) // want
}

func (Cases) YAML2() Digest {
	return digest(yaml2.Marshal(ints))
}

func (Cases) YAML3() Digest {
	return digest(yaml3.Marshal(ints))
}

func (Cases) GoYAML() Digest {
	return digest(goyaml.Marshal(ints))
}

func (Cases) SigsYAML() Digest {
	return digest(sigsyaml.Marshal(ints))
}

func (Cases) GoccyYAML() Digest {
	return digest(goccyyaml.Marshal(ints))
}

func (Cases) YAMLOfKeys() Digest {
	return digest(yaml3.Marshal(lo.Keys(ints))) // want
}

func (Cases) BurntSushi() Digest {
	return digest(burntsushi.Marshal(ints))
}

func (Cases) Pelletier() Digest {
	return digest(pelletier.Marshal(ints))
}

func (Cases) SetJSON() Digest {
	return digest(json.Marshal(mapset.NewSetFromMapKeys(ints))) // want
}

func (Cases) Gob() Digest {
	var b bytes.Buffer
	err := gob.NewEncoder(&b).Encode(ints) // want
	return digest(b.Bytes(), err)
}

func (Cases) GobWithoutMaps() Digest {
	var b bytes.Buffer
	err := gob.NewEncoder(&b).Encode([]int{1, 2})
	return digest(b.Bytes(), err)
}

func (Cases) MsgpackSorted() Digest {
	var b bytes.Buffer
	err := msgpack.NewEncoder(&b).SetSortMapKeys(true).Encode(texts)
	return digest(b.Bytes(), err)
}

func (Cases) MsgpackSortedInts() Digest {
	var b bytes.Buffer
	encoder := msgpack.NewEncoder(&b)
	encoder.SetSortMapKeys(true)
	err := encoder.Encode(ints) // want
	return digest(b.Bytes(), err)
}

func (Cases) Template() Digest {
	var b bytes.Buffer
	err := template.Must(template.New("").Parse("{{range .}}{{.}}{{end}}")).Execute(&b, ints)
	return digest(b.Bytes(), err)
}

func (Cases) Header() Digest {
	var b bytes.Buffer
	header := http.Header{}
	for k, v := range texts {
		header.Set(k, v)
	}
	err := header.Write(&b)
	return digest(b.Bytes(), err)
}

func (Cases) Query() Digest {
	query := url.Values{}
	for k, v := range texts {
		query.Set(k, v)
	}
	return digest([]byte(query.Encode()+fmt.Sprint(ints)), nil)
}

func (Cases) CBORCore() Digest {
	mode, _ := cbor.CoreDetEncOptions().EncMode()
	return digest(mode.Marshal(ints))
}

func (Cases) CBORPlainOptions() Digest {
	mode, _ := cbor.EncOptions{}.EncMode()
	return digest(mode.Marshal(ints)) // want
}

func (Cases) Spew() Digest {
	return digest([]byte(spew.Sdump(ints)), nil) // want
}

func (Cases) SpewSorted() Digest {
	config := spew.ConfigState{SortKeys: true}
	return digest([]byte(config.Sdump(ints)), nil)
}

func (Cases) ExpKeys() Digest {
	return digest(fmt.Append(nil, expmaps.Keys(ints)), nil) // want
}

func (Cases) LoKeys() Digest {
	return digest(fmt.Append(nil, lo.Keys(ints)), nil) // want
}

func (Cases) LoValues() Digest {
	return digest(fmt.Append(nil, lo.Values(ints)), nil) // want
}

func (Cases) LoMap() Digest {
	return digest(fmt.Append(nil, lo.Map(lo.Keys(ints), func(k string, _ int) string { return k + "!" })), nil) // want
}

func (Cases) SetSlice() Digest {
	return digest(fmt.Append(nil, mapset.NewSetFromMapKeys(ints).ToSlice()), nil) // want
}

func (Cases) SetString() Digest {
	return digest(fmt.Append(nil, mapset.NewSetFromMapKeys(ints).String()), nil) // want
}

func (Cases) SetSize() Digest {
	return digest(fmt.Append(nil, mapset.NewSetFromMapKeys(ints).Cardinality()), nil)
}

func (Cases) UnsortedList() Digest {
	return digest(fmt.Append(nil, sets.KeySet(ints).UnsortedList()), nil) // want
}

func (Cases) SortedList() Digest {
	return digest(fmt.Append(nil, sets.List(sets.KeySet(ints))), nil)
}

func (Cases) HashstructureMap() Digest {
	sum, _ := hashstructure.Hash(ints, hashstructure.FormatV2, nil)
	return Digest{fmt.Sprint(sum)}
}

func (Cases) HashstructureSlice() Digest {
	sum, _ := hashstructure.Hash(lo.Keys(ints), hashstructure.FormatV2, nil) // want
	return Digest{fmt.Sprint(sum)}
}

func (Cases) HashstructureSets() Digest {
	sum, _ := hashstructure.Hash(lo.Keys(ints), hashstructure.FormatV2, &hashstructure.HashOptions{SlicesAsSets: true})
	return Digest{fmt.Sprint(sum)}
}

func (Cases) HugoHashMap() Digest {
	sum, _ := hugohash.Hash(ints, nil)
	return Digest{fmt.Sprint(sum)}
}

func (Cases) HugoHashSlice() Digest {
	sum, _ := hugohash.Hash(lo.Keys(ints), nil) // want
	return Digest{fmt.Sprint(sum)}
}

func (Cases) HugoHashSets() Digest {
	sum, _ := hugohash.Hash(lo.Keys(ints), &hugohash.HashOptions{SlicesAsSets: true})
	return Digest{fmt.Sprint(sum)}
}

func (Cases) XXHash() Digest {
	return Digest{fmt.Sprint(xxhash.Sum64(fmt.Append(nil, lo.Keys(ints))))} // want
}

func (Cases) Blake2() Digest {
	return Digest{fmt.Sprint(blake2b.Sum256(fmt.Append(nil, lo.Keys(ints))))} // want
}

func (Cases) Blake3() Digest {
	return Digest{fmt.Sprint(blake3.Sum256(fmt.Append(nil, lo.Keys(ints))))} // want
}

func (Cases) SHA3() Digest {
	return Digest{fmt.Sprint(sha3.Sum256(fmt.Append(nil, lo.Keys(ints))))} // want
}

func (Cases) Murmur3() Digest {
	return Digest{fmt.Sprint(murmur3.Sum64(fmt.Append(nil, lo.Keys(ints))))} // want
}

func (Cases) XXHashDigest() Digest {
	h := xxhash.New()
	for k := range ints { // want
		_, _ = h.WriteString(k)
	}
	return Digest{fmt.Sprint(h.Sum64())}
}

func (Cases) Errgroup() Digest {
	var group errgroup.Group
	names := make(chan string, len(ints))
	for _, name := range sets.List(sets.KeySet(ints)) {
		group.Go(func() error { // want
			time.Sleep(rand.N(100 * time.Microsecond))
			names <- name
			return nil
		})
	}
	err := group.Wait()
	close(names)
	return digest(fmt.Append(nil, lo.ChannelToSlice(names)), err)
}

// Each encoder heeds its own tag, and some that of JSON.

type hiddenFromJSON struct {
	Names []string `json:"-"`
}

type hiddenFromOthers struct {
	Names []string `yaml:"-" toml:"-" bson:"-" cbor:"-" msgpack:"-" hash:"ignore"`
}

// sortsAsJSON has a method that only some encoders call.
type sortsAsJSON struct{ Names []string }

func (s sortsAsJSON) MarshalJSON() ([]byte, error) {
	return json.Marshal(slices.Sorted(slices.Values(s.Names)))
}

// sortsByPointer has a method that a copy lacks.
type sortsByPointer struct{ Names []string }

func (s *sortsByPointer) MarshalYAML() (any, error) {
	return slices.Sorted(slices.Values(s.Names)), nil
}

func (Cases) YAMLTagOfJSON() Digest {
	return digest(yaml3.Marshal(hiddenFromJSON{lo.Keys(ints)})) // want
}

func (Cases) YAMLOtherTags() Digest {
	return digest(yaml3.Marshal(hiddenFromOthers{lo.Keys(ints)}))
}

func (Cases) YAMLMethodOfJSON() Digest {
	return digest(yaml3.Marshal(sortsAsJSON{lo.Keys(ints)})) // want
}

func (Cases) GoccyYAMLTagOfJSON() Digest {
	return digest(goccyyaml.Marshal(hiddenFromJSON{lo.Keys(ints)}))
}

func (Cases) GoccyYAMLOtherTags() Digest {
	return digest(goccyyaml.Marshal(hiddenFromOthers{lo.Keys(ints)}))
}

func (Cases) GoccyYAMLMethodOfJSON() Digest {
	return digest(goccyyaml.Marshal(sortsAsJSON{lo.Keys(ints)})) // want
}

func (Cases) SigsYAMLTagOfJSON() Digest {
	return digest(sigsyaml.Marshal(hiddenFromJSON{lo.Keys(ints)}))
}

func (Cases) SigsYAMLOtherTags() Digest {
	return digest(sigsyaml.Marshal(hiddenFromOthers{lo.Keys(ints)})) // want
}

func (Cases) SigsYAMLMethodOfJSON() Digest {
	return digest(sigsyaml.Marshal(sortsAsJSON{lo.Keys(ints)}))
}

func (Cases) TOMLTagOfJSON() Digest {
	return digest(burntsushi.Marshal(hiddenFromJSON{lo.Keys(ints)})) // want
}

func (Cases) TOMLOtherTags() Digest {
	return digest(burntsushi.Marshal(hiddenFromOthers{lo.Keys(ints)}))
}

func (Cases) TOMLMethodOfJSON() Digest {
	return digest(burntsushi.Marshal(sortsAsJSON{lo.Keys(ints)})) // want
}

func (Cases) BSONTagOfJSON() Digest {
	return digest(bson.Marshal(hiddenFromJSON{lo.Keys(ints)})) // want
}

func (Cases) BSONOtherTags() Digest {
	return digest(bson.Marshal(hiddenFromOthers{lo.Keys(ints)}))
}

func (Cases) BSONMethodOfJSON() Digest {
	return digest(bson.Marshal(sortsAsJSON{lo.Keys(ints)})) // want
}

func (Cases) CBORTagOfJSON() Digest {
	return digest(cbor.Marshal(hiddenFromJSON{lo.Keys(ints)}))
}

func (Cases) CBOROtherTags() Digest {
	return digest(cbor.Marshal(hiddenFromOthers{lo.Keys(ints)}))
}

func (Cases) CBORMethodOfJSON() Digest {
	return digest(cbor.Marshal(sortsAsJSON{lo.Keys(ints)})) // want
}

func (Cases) MsgpackTagOfJSON() Digest {
	return digest(msgpack.Marshal(hiddenFromJSON{lo.Keys(ints)})) // want
}

func (Cases) MsgpackOtherTags() Digest {
	return digest(msgpack.Marshal(hiddenFromOthers{lo.Keys(ints)}))
}

func (Cases) MsgpackMethodOfJSON() Digest {
	return digest(msgpack.Marshal(sortsAsJSON{lo.Keys(ints)})) // want
}

func (Cases) YAMLPointer() Digest {
	return digest(yaml3.Marshal(&sortsByPointer{lo.Keys(ints)}))
}

func (Cases) YAMLFieldOfPointer() Digest {
	return digest(yaml3.Marshal(&struct{ Field sortsByPointer }{sortsByPointer{lo.Keys(ints)}})) // want
}

func (Cases) HashstructureTagOfJSON() Digest {
	sum, _ := hashstructure.Hash(hiddenFromJSON{lo.Keys(ints)}, hashstructure.FormatV2, nil) // want
	return Digest{fmt.Sprint(sum)}
}

func (Cases) HashstructureIgnored() Digest {
	sum, _ := hashstructure.Hash(hiddenFromOthers{lo.Keys(ints)}, hashstructure.FormatV2, nil)
	return Digest{fmt.Sprint(sum)}
}

func (Cases) CBORSortOption() Digest {
	mode, _ := cbor.EncOptions{Sort: cbor.SortLengthFirst}.EncMode()
	return digest(mode.Marshal(ints))
}

func (Cases) CBORFastShuffle() Digest {
	mode, _ := cbor.EncOptions{Sort: cbor.SortFastShuffle}.EncMode()
	return digest(mode.Marshal(ints)) // want
}

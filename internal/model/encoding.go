package model

import (
	"go/types"
	"reflect"
	"slices"
	"strings"
)

// An encoding says how a Format treats the parts of a value.
type encoding struct {
	tags     []string // the keys of the tags that it heeds; the first that a field has counts
	skips    []string // the names or options in such a tag that make a field's order not count
	methods  []string // by which a type takes over
	pointers pointerUse
	instants bool // it writes a time without its zone
}

// A pointerUse says when an encoder that has a value calls the methods of a pointer to it.
type pointerUse uint8

const (
	never pointerUse = iota
	ifAddressable
	always // or else it fails
)

var encodings = [...]encoding{
	Fmt:           {methods: []string{"Format", "Error", "String"}},
	FmtGo:         {methods: []string{"Format", "GoString"}},
	FmtNumber:     {methods: []string{"Format"}},
	FmtOther:      {methods: []string{"Format", "Error", "String"}},
	Template:      {methods: []string{"Error", "String"}},
	JSON:          {tags: []string{"json"}, methods: []string{"MarshalJSON", "MarshalJSONTo", "MarshalText"}, pointers: ifAddressable},
	JSONAsYAML:    {tags: []string{"json"}, methods: []string{"MarshalJSON", "MarshalText"}, pointers: ifAddressable},
	YAML:          {tags: []string{"yaml"}, methods: []string{"MarshalYAML", "MarshalText"}},
	GoccyYAML:     {tags: []string{"yaml", "json"}, methods: []string{"MarshalYAML", "MarshalText"}},
	TOML:          {tags: []string{"toml"}, methods: []string{"MarshalTOML", "MarshalText"}, pointers: ifAddressable},
	XML:           {tags: []string{"xml"}, methods: []string{"MarshalXML", "MarshalXMLAttr", "MarshalText"}, pointers: ifAddressable},
	ASN1:          {tags: []string{"asn1"}, skips: []string{"set"}}, // DER sorts a set
	Gob:           {methods: []string{"GobEncode", "MarshalBinary"}, pointers: always},
	BSON:          {tags: []string{"bson"}, methods: []string{"MarshalBSON", "MarshalBSONValue"}, pointers: ifAddressable, instants: true},
	CBOR:          {tags: []string{"cbor", "json"}, methods: []string{"MarshalCBOR", "MarshalBinary"}, pointers: always, instants: true},
	Msgpack:       {tags: []string{"msgpack"}, methods: []string{"EncodeMsgpack", "MarshalMsgpack", "MarshalBinary", "MarshalText"}, pointers: always, instants: true},
	RLP:           {tags: []string{"rlp"}, methods: []string{"EncodeRLP"}, pointers: always},
	Hashstructure: {tags: []string{"hash"}, skips: []string{"ignore", "set"}, methods: []string{"Hash"}, pointers: ifAddressable},
	Tar:           {instants: true},
	Canonical:     {tags: []string{"json"}, methods: []string{"MarshalJSON", "MarshalText"}, pointers: ifAddressable},
}

// Reads reports whether the format includes field i of a struct.
func (f Format) Reads(s *types.Struct, i int) bool {
	switch field := s.Field(i); {
	case f < JSON:
		return true
	case !field.Exported() && !field.Embedded():
		return false
	case encodings[f].instants && IsNamed(field.Type(), "time", "Time"):
		return false
	}
	for _, key := range encodings[f].tags {
		if tag, ok := reflect.StructTag(s.Tag(i)).Lookup(key); ok {
			return (tag != "-" || f == ASN1) && !slices.ContainsFunc(encodings[f].skips, func(word string) bool { return slices.Contains(strings.Split(tag, ","), word) })
		}
	}
	return true
}

// SortsField reports whether the format writes the list in field i in one order, whatever order it has.
func (f Format) SortsField(s *types.Struct, i int) bool {
	return f == Canonical && reflect.StructTag(s.Tag(i)).Get("detkey") == "set"
}

// WritesInUTC reports whether t is a time that the format writes without its zone.
func (f Format) WritesInUTC(t types.Type) bool { return f == Canonical && IsNamed(t, "time", "Time") }

// HasTag reports whether field i is declared to be part of a document in this format.
func (f Format) HasTag(s *types.Struct, i int) bool {
	return slices.ContainsFunc(encodings[f].tags, func(key string) bool {
		_, tagged := reflect.StructTag(s.Tag(i)).Lookup(key)
		return tagged
	}) && f.Reads(s, i)
}

// OwnMethod returns the method that the format calls in place of reading the
// parts of a t, or nil.
func (f Format) OwnMethod(t types.Type) *types.Func {
	if f == Raw || Named(t) == nil && !embeds(t) {
		return nil
	}
	for _, name := range encodings[f].methods {
		obj, _, _ := types.LookupFieldOrMethod(t, encodings[f].pointers != never, nil, name)
		if fn, ok := obj.(*types.Func); ok && (name != "Format" || fn.Signature().Params().Len() == 2) {
			return fn
		}
	}
	return nil
}

// NeedsAddress reports whether the format calls a t's method only if it has the value's address.
func (f Format) NeedsAddress(t types.Type, method *types.Func) bool {
	if encodings[f].pointers != ifAddressable {
		return false
	}
	obj, _, _ := types.LookupFieldOrMethod(t, false, nil, method.Name())
	return obj == nil
}

func embeds(t types.Type) bool {
	if s, ok := t.Underlying().(*types.Struct); ok {
		for field := range s.Fields() {
			if field.Embedded() {
				return true
			}
		}
	}
	return false
}

// WritesMap reports whether an encoder with the given format and trait writes
// a map in map order when it is given a t.
func (f Format) WritesMap(t types.Type, maps Trait) bool {
	seen := map[types.Type]bool{}
	var visit func(t types.Type) bool
	visit = func(t types.Type) bool {
		if IsSet(t) {
			return true
		}
		if seen[t] || len(seen) > maxTypes || f.OwnMethod(t) != nil {
			return false
		}
		seen[t] = true
		switch t := t.Underlying().(type) {
		case *types.Map:
			return maps == ShufflesMaps || maps == SortsSomeMaps && !isStringMap(t) || visit(t.Elem())
		case *types.Struct:
			for i := range t.NumFields() {
				if f.Reads(t, i) && visit(t.Field(i).Type()) {
					return true
				}
			}
		case interface{ Elem() types.Type }:
			return visit(t.Elem())
		}
		return false
	}
	return visit(t)
}

// maxTypes bounds a walk over the parts of a type.
const maxTypes = 1000

func isStringMap(m *types.Map) bool {
	str, elem := types.Typ[types.String], m.Elem()
	return types.Identical(m.Key(), str) &&
		(types.Identical(elem, str) || types.Identical(elem, types.Typ[types.Bool]) || types.IsInterface(elem))
}

// IsSet reports whether t is a library's set type whose own methods write its
// members in map order.
func IsSet(t types.Type) bool {
	named := Named(t)
	if named == nil {
		return false
	}
	row := Lookup(named.Obj().Pkg(), named.Obj().Name()+".MarshalJSON")
	return row != nil && row.Op == Keys
}

// ReturnsText reports whether a method of this name gives its receiver's text
// or encoding.
func ReturnsText(name string) bool {
	return name == "String" || name == "GoString" || name == "GobEncode" || name == "AppendText" || name == "AppendBinary" ||
		strings.HasPrefix(name, "Marshal")
}

// IsDocument reports whether t is a Kubernetes object, or a struct with a json tag or a pointer to one.
func IsDocument(t types.Type) bool {
	named := Named(t)
	if named == nil {
		return false
	}
	s, isStruct := named.Underlying().(*types.Struct)
	for i := 0; isStruct && i < s.NumFields(); i++ {
		if JSON.HasTag(s, i) {
			return true
		}
	}
	return !isStruct && HasMethod(t, "GetObjectKind")
}

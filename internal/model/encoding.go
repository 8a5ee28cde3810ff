package model

import (
	"go/types"
	"reflect"
	"slices"
	"strings"
)

// Reads reports whether the format includes field i of a struct.
func (f Format) Reads(s *types.Struct, i int) bool {
	if f == Template {
		return (s.Field(i).Exported() || s.Field(i).Embedded()) && !strings.HasSuffix(s.Field(i).Name(), "Imports")
	}
	if f != JSON && f != Exported {
		return true
	}
	if field := s.Field(i); !field.Exported() && !field.Embedded() {
		return false
	}
	tag := reflect.StructTag(s.Tag(i))
	if f == JSON {
		return tag.Get("json") != "-"
	}
	for _, key := range encoderTags {
		if v := tag.Get(key); v == "-" || key == "hash" && (v == "ignore" || v == "set") {
			return false
		}
	}
	return true
}

// encoderTags are the keys of the tags by which encoders are told to skip a field. Each is named after its package.
var encoderTags = []string{"json", "yaml", "toml", "xml", "bson", "cbor", "msgpack", "hash"}

// ReadsIn is Reads for a call with a name like "xml.Marshal", which heeds only its own package's tag.
func (f Format) ReadsIn(call string, s *types.Struct, i int) bool {
	if strings.HasPrefix(call, "asn1.") && slices.Contains(strings.Split(reflect.StructTag(s.Tag(i)).Get("asn1"), ","), "set") {
		return false // DER sorts a set
	}
	if pkg, _, _ := strings.Cut(call, "."); f == Exported && slices.Contains(encoderTags, pkg) {
		return (s.Field(i).Exported() || s.Field(i).Embedded()) && reflect.StructTag(s.Tag(i)).Get(pkg) != "-"
	}
	return f.Reads(s, i)
}

// HasJSONTag reports whether field i is declared to be part of a JSON document.
func HasJSONTag(s *types.Struct, i int) bool {
	_, tagged := reflect.StructTag(s.Tag(i)).Lookup("json")
	return tagged && JSON.Reads(s, i)
}

// methods lists the methods by which a type takes over its own formatting.
var methods = [...][]string{
	Fmt:      {"Format", "Error", "String"},
	FmtGo:    {"Format", "GoString"},
	FmtOther: {"Format", "Error", "String"},
	Template: {"Error", "String"},
	JSON:     {"MarshalJSON", "MarshalJSONTo", "MarshalText"},
	Exported: {"GobEncode", "MarshalBinary", "MarshalText", "MarshalYAML", "MarshalXML", "MarshalCBOR", "MarshalBSON", "EncodeMsgpack"},
}

// OwnMethod returns the method that the format calls in place of reading the
// parts of a t, or nil.
func (f Format) OwnMethod(t types.Type) *types.Func {
	if f == Raw || Named(t) == nil && !embeds(t) {
		return nil
	}
	// fmt gets a copy of a value, and so cannot call the pointer's methods.
	addressable := f == JSON || f == Exported
	for _, name := range methods[f] {
		obj, _, _ := types.LookupFieldOrMethod(t, addressable, nil, name)
		if fn, ok := obj.(*types.Func); ok && (name != "Format" || fn.Signature().Params().Len() == 2) {
			return fn
		}
	}
	return nil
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
		if HasJSONTag(s, i) {
			return true
		}
	}
	return !isStruct && HasMethod(t, "GetObjectKind")
}

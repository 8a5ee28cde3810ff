// Package jsonkeys defines an Analyzer that finds map order in JSON and in
// other encodings.
//
// # Analyzer jsonkeys
//
// jsonkeys: report JSON whose order comes from a map, and encoders that write maps unsorted
//
// encoding/json sorts the keys of a map, so json.Marshal(m) is safe. It does
// not sort arrays, nor what a MarshalJSON method writes:
//
//	func (s Set) MarshalJSON() ([]byte, error) {
//		return json.Marshal(slices.Collect(maps.Keys(s))) // wrong
//	}
//
// Sort what is drawn from the map:
//
//	func (s Set) MarshalJSON() ([]byte, error) {
//		return json.Marshal(slices.Sorted(maps.Keys(s))) // right
//	}
//
// Some encoders do not even sort maps: encoding/gob, encoding/json/v2, protobuf
// and others. Their bytes are reported where they are hashed, compared or used
// as a key, and unsorted JSON also where it is written out.
package jsonkeys

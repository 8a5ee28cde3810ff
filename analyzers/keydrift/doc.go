// Package keydrift defines an Analyzer that finds keys which depend on where
// they are computed.
//
// # Analyzer keydrift
//
// keydrift: report a hash that depends on the time zone, an address or a per-process seed
//
// time.Unix gives a time in the machine's zone, so two machines disagree about
// this key:
//
//	day := time.Unix(sec, 0).Format(time.DateOnly) // wrong
//	return sha256.Sum256([]byte(dataset + "/" + day))
//
// Name the zone:
//
//	day := time.Unix(sec, 0).UTC().Format(time.DateOnly) // right
//
// Also reported are an address that fmt prints for %p or for a nested pointer,
// a hash/maphash sum that is written out, and protojson or prototext output
// that is hashed. What is random on purpose is not, and a hash of time.Now is
// reported only with -keydrift.doubtful.
package keydrift

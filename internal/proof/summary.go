package proof

import (
	"go/types"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/proof/total"
	"github.com/detvet/detvet/internal/syntax"
)

// A summary is what a caller must know about a function. Operands are counted from 0, with the receiver first.
type summary struct {
	effects
	Uses        []use          `json:"u,omitempty"`
	Demands     model.Operands `json:"d,omitempty"` // the operands whose code must be deterministic (C3)
	Logged      model.Operands `json:"l,omitempty"` // those that only go to a log
	Blind       model.Operands `json:"b,omitempty"` // the lists whose order does not matter to it
	Sorts       model.Operands `json:"s,omitempty"` // those of them that it leaves in one order
	Combines    operation      `json:"m,omitempty"` // how it changes the one operand that it Writes, if that commutes
	Fresh       bool           `json:"f,omitempty"` // its first result is a new object
	Shuffled    *shuffled      `json:"r,omitempty"`
	Fragile     disorder       `json:"p,omitzero"` // an order that is harmless unless a panic is recovered (R5)
	Recovers    bool           `json:"v,omitempty"`
	Asserts     bool           `json:"t,omitempty"` // that a value is of one of its type parameters (C2)
	ChecksTypes bool           `json:"c,omitempty"` // it is marked, so the methods of its type arguments must be deterministic (C3)

	reach                  // of a function in another package
	conduct *model.Conduct // of a library function
}

// effects are the changes that a call makes, other than through the code that it is given.
type effects struct {
	Writes       model.Operands `json:"w,omitempty"` // it changes what these point to, and nothing further away
	Outputs      bool           `json:"o,omitempty"`
	Unknown      bool           `json:"a,omitempty"` // it may change anything
	Syncs        bool           `json:"y,omitempty"`
	Panics       bool           `json:"x,omitempty"`
	ReadsGlobals bool           `json:"g,omitempty"`
}

func (e effects) isPure() bool { return e.Writes == 0 && !e.Outputs && !e.Unknown }

// reach is what a function and all that it calls have.
type reach struct {
	Hazards []*Hazard `json:"h,omitempty"`
	Opens   []target  `json:"k,omitempty"` // what outside code can be, other than through its inputs (C2)
}

// A use is something that a function does with an operand whose type or code only its caller knows.
type use struct {
	Operand   int          `json:"o,omitempty"`
	Kind      useKind      `json:"k,omitempty"`
	Method    string       `json:"m,omitempty"`
	Format    model.Format `json:"f,omitempty"`
	Unordered disorder     `json:"u,omitzero"` // if the calls come in no fixed order, they must have no effects
}

// A disorder is a loop or a goroutine that makes calls in no fixed order.
type disorder struct {
	Influence model.Influence
	Text      string
	Place     leak.Place
}

func (u use) isUnordered() bool { return u.Unordered.Text != "" }

type useKind uint8

const (
	calls   useKind = iota // the function, or Method
	encodes                // or prints, by Format
	decodes
)

// shuffled describes a result whose elements come in no fixed order.
type shuffled struct {
	Result int         `json:"n,omitempty"`
	IDs    []total.Key `json:"k,omitempty"` // the keys that together tell its elements apart, if some are known to
	Source *Hazard     `json:"h"`
}

// conduct returns what is taken for granted about a function or a variable, or nil if its code is to be read.
func (p *prover) conduct(obj types.Object) *model.Conduct {
	fn, isFunc := obj.(*types.Func)
	if c := model.ConductOf(obj); c != nil && !(p.isUsers && obj.Pkg() == p.pass.Pkg) {
		return c
	}
	switch {
	case !isFunc || obj.Pkg() == nil:
		return nil
	case p.isLoggersMethod(fn):
		return &model.Conduct{Does: model.Logs}
	case isAbstract(fn):
		return model.WriterConduct(fn)
	case obj.Pkg() != p.pass.Pkg && p.isMarkedByName(fn) && !p.isInModule(obj.Pkg().Path()): // the user vouches for it
		return &model.Conduct{Does: model.Acts}
	case givesOrder(model.Func(fn)):
		return &model.Conduct{}
	}
	return nil
}

// isLoggersMethod reports whether fn gives no data, and is of an interface or another module's type that is named like a logger.
func (p *prover) isLoggersMethod(fn *types.Func) bool {
	recv, results := fn.Signature().Recv(), fn.Signature().Results()
	return recv != nil && model.IsLogger(recv.Type()) && (isAbstract(fn) || !p.isInModule(fn.Pkg().Path())) &&
		(results.Len() == 0 || results.Len() == 1 && model.IsLogger(results.At(0).Type())) &&
		!strings.HasPrefix(fn.Name(), "Panic") && !strings.HasPrefix(fn.Name(), "Fatal")
}

func givesOrder(row *model.Row) bool {
	return row != nil && slices.Contains([]model.Op{model.Keys, model.Values, model.Entries, model.Each, model.Shuffle}, row.Op)
}

func isAbstract(fn *types.Func) bool {
	recv := fn.Signature().Recv()
	return recv != nil && types.IsInterface(recv.Type())
}

// librarySummary spells out a conduct. A library calls the functions and the methods that it is given.
func librarySummary(fn *types.Func, c *model.Conduct) *summary {
	s := &summary{conduct: c, Fresh: c.Fresh, Asserts: fn.Name() == "AsType" || fn.Name() == "TypeAssert"}
	s.Syncs, s.Outputs, s.Unknown = c.Syncs, c.Does == model.Outputs, c.Does == model.Acts || c.Does == model.Quits || c.Does == model.Spawns
	if c.Does == model.Changes {
		s.Writes = model.Only(c.With)
	}
	if c.Adds {
		s.Combines = adds
	}
	if c.Does == model.Logs || c.Does == model.Quits {
		s.Logged = model.From(0)
		return s
	}
	sig, row := fn.Signature(), model.Func(fn)
	operands := syntax.OperandTypes(sig)
	for i := len(operands) - sig.Params().Len(); i < len(operands); i++ {
		t, isVariadic := operands[i], sig.Variadic() && i == len(operands)-1
		if list, ok := t.(*types.Slice); ok && isVariadic {
			t = list.Elem()
		}
		iface, isInterface := t.Underlying().(*types.Interface)
		switch {
		case syntax.Is[*types.Signature](t):
			s.Uses = append(s.Uses, use{Operand: i})
		case !isInterface || isMessage(t) || syntax.IsTypeParam(t):
		case !iface.Empty():
			for method := range iface.Methods() {
				if c := model.ConductOf(method); c == nil || c.Depends == 0 && c.Does != model.Computes {
					s.Uses = append(s.Uses, use{Operand: i, Method: method.Name()})
				}
			}
		case strings.HasPrefix(fn.Name(), "Unmarshal") || strings.HasPrefix(fn.Name(), "Decode"):
			s.Uses = append(s.Uses, use{Operand: i, Kind: decodes})
		case isVariadic && strings.HasSuffix(fn.Name(), "f") && !strings.Contains(fn.Name(), "can"):
			s.Uses = append(s.Uses, use{Operand: i, Kind: encodes, Format: model.Printf})
		case row != nil && row.Format != model.Raw && row.Data.Has(i):
			s.Uses = append(s.Uses, use{Operand: i, Kind: encodes, Format: row.Format})
		}
	}
	return s
}

// generatedMethods are those that a compiler of protocol buffers gives each message.
var generatedMethods = strings.Fields("ProtoReflect ProtoMessage Reset String Size Marshal MarshalTo MarshalToSizedBuffer Unmarshal")

// isMessage reports whether t is an interface of protocol buffers, all of whose methods are generated.
func isMessage(t types.Type) bool {
	iface, ok := t.Underlying().(*types.Interface)
	return ok && (model.HasMethod(t, "ProtoReflect") || model.HasMethod(t, "ProtoMessage")) &&
		!slices.ContainsFunc(slices.Collect(iface.Methods()), func(m *types.Func) bool { return !slices.Contains(generatedMethods, m.Name()) })
}

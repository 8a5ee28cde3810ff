package interp

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/flow/heap"
	"github.com/detvet/detvet/internal/flow/sinks"
	"github.com/detvet/detvet/internal/guess"
	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/model"
	"github.com/detvet/detvet/internal/syntax"
)

// hasLogLevel reports whether what a call writes starts like a line of a log. In
// lower case, that may also be a key in a document, if other text goes to the same writer:
//
//	fmt.Fprintln(w, "openapi: 3.1.0")
//	fmt.Fprintf(w, "info: %s\n", about)
func (f *frame) hasLogLevel(c *libraryCall, writer heap.Operand) bool {
	for i, o := range c.operands {
		if c.Data.Has(i) {
			level := model.LevelOf(f.ConstantText(o.E))
			return level != "" && (level != strings.ToLower(level) || writer.V.Marks.Trait(model.Stdout) != model.NoTrait || !f.WritesOtherText(writer.E))
		}
	}
	return false
}

// consume interprets a function that is a sink and has no writer.
func (f *frame) consume(c *libraryCall) *heap.Value {
	if c.Class == model.Log {
		f.Log(f.data(c), c.sink(model.Log))
		return nil
	}
	data := f.data(c)
	if c.Class == model.Compare {
		f.Reach(f.compared(c, data), c.sink(c.Class))
	} else if c.Class == model.Encode && len(data) > 0 && f.IsUnread(c.at) {
		f.Reach(data.Doubted(leak.Doubt{Reason: guess.OnlyLogged, At: c.at}), c.sink(c.Class))
	} else {
		f.Reach(data, c.sink(c.Class))
	}
	return f.derive(c, data)
}

// compared returns the marks that can change the outcome of a comparison: none
// against a value that has no order to differ in, and not those that both sides have.
func (f *frame) compared(c *libraryCall, data heap.Marks) heap.Marks {
	if len(data) == 0 || slices.ContainsFunc(c.operands, func(o heap.Operand) bool { return f.IsTinyLiteral(o.E) }) {
		return nil
	}
	x, y := c.operand(c.Data.First()), c.operand(c.Data.First()+1)
	left, right := f.Flatten(x.V, x.Typ, heap.RawReading, c.at), f.Flatten(y.V, y.Typ, heap.RawReading, c.at)
	overlaps := func(ms heap.Marks, m *heap.Mark) bool {
		return ms.Any(func(o *heap.Mark) bool {
			return o.Same(m) || (o.IsSure() || !m.IsSure()) && o.Symbolic() && m.Symbolic() && (heap.LeadsTo(o.Input, m.Input) || heap.LeadsTo(m.Input, o.Input))
		})
	}
	return data.Only(func(m *heap.Mark) bool { return !overlaps(left, m) || !overlaps(right, m) })
}

// returns checks what a declared function hands back.
func (f *frame) returns(decl *ast.FuncDecl, sig *types.Signature, results []*heap.Value) {
	for _, v := range results {
		f.Use(v, decl.Name)
	}
	for _, cell := range f.Cells {
		if cell.IsInput() && f.HasCuts {
			f.Record(nil, f.MarksIn(f.Mem.Get(cell), nil, func(m *heap.Mark) bool { return m.IsCut() && !m.Symbolic() }), leak.Sink{Site: leak.Site{Node: decl.Name}, Class: model.Cut})
		}
	}
	if !f.HasOrder {
		return
	}
	name := decl.Name.Name
	isAPI := isExported(decl, sig)
	sink := leak.Sink{Site: leak.Site{Node: decl.Name}, Class: model.Text, Name: name, JSON: strings.Contains(name, "JSON")}
	if name == "Error" && sig.Recv() != nil {
		sink.Class = model.Log
	}
	for i, v := range results {
		switch t := sig.Results().At(i).Type(); {
		case model.ReplyOf(t) != nil:
			f.reply(model.ReplyOf(t), v, t, decl.Name)
		case f.TemplateFuncs[decl]:
			f.givesToTemplate(v, t, decl.Name)
		case model.IsText(t) && (isAPI || sig.Recv() != nil && (model.ReturnsText(name) || name == "Error")):
			sink.JSON = sink.JSON || model.IsNamed(t, "encoding/json", "RawMessage")
			f.Reach(v.Marks.Only(heap.IsConcrete).DismissedIf(leak.Doubt{Reason: guess.AnyEntry, At: decl.Name}, f.IsOwnPick), sink)
		case i == 0 && sig.Recv() != nil && name == "MarshalYAML": // the encoder goes on with what it returns
			f.Reach(f.Flatten(v, t, heap.Reading{Format: model.YAML}, decl.Name).Only(heap.IsConcrete), leak.Sink{Site: sink.Site, Class: model.Encode, Name: "what calls " + name})
		case isAPI:
			f.LeavesPackage(heap.Operand{V: v, Typ: t}, decl.Name)
		}
	}
	first := len(f.Params) - sig.Params().Len()
	for i, param := range f.Params[first:] {
		t := sig.Params().At(i).Type()
		if f.WriterTrait(t) == model.Buffer && (decl.Name.IsExported() || !f.Fn.Called) {
			f.Reach(f.Deref(param.Initial()).Marks.Only(heap.IsConcrete), leak.Sink{Site: leak.Site{Node: decl.Name}, Class: model.Write, Name: name})
		} else if isAPI && syntax.Is[*types.Pointer](t) {
			f.LeavesPackage(heap.Operand{V: param.Initial(), Typ: t}, decl.Name)
		}
	}
}

// isExported reports whether other packages can name a function.
func isExported(decl *ast.FuncDecl, sig *types.Signature) bool {
	if recv := sig.Recv(); recv != nil {
		named := model.Named(recv.Type())
		return decl.Name.IsExported() && named != nil && named.Obj().Exported()
	}
	return decl.Name.IsExported()
}

// emit interprets a function that writes.
func (f *frame) emit(c *libraryCall) {
	to := c.operand(c.With)
	sink := c.sink(c.Class)
	if c.Op == model.Print {
		to = heap.Operand{V: sinks.Stdout}
	} else if f.IsLogWriter(to) {
		to, sink.Demoted = heap.Operand{V: sinks.Stderr}, guess.NamedLikeALog
	}
	sink.Aside = f.branches > 0
	if c.Class == 0 {
		sink.Class = model.Write
	}
	data := f.data(c).Union(f.BranchOfWrite(c.at))
	if len(data) > 0 && sink.Class == model.Write && f.hasLogLevel(c, to) {
		sink = sink.AsLog(guess.NamedLikeALog)
	}
	if c.With == 0 && c.callee.Fn.Signature().Recv() != nil {
		sink.Direct = true
	}
	f.Write(to, data, sink)
}

// wrap returns a writer that forwards to others.
func (f *frame) wrap(c *libraryCall) *heap.Value {
	v := f.Blank().Plus(heap.Marks{}.Add(heap.Tag(c.Trait)))
	for i, o := range c.operands {
		if !c.Data.Has(i) {
			v = v.Plus(o.V.Marks.Only(func(m *heap.Mark) bool { return m.State == heap.Tagged }))
		} else if o.Typ != nil && model.HasMethod(o.Typ, "Write") {
			inner := o.V
			if old := v.Explicit(heap.StepWriter); old != nil {
				inner = heap.Join(old, inner)
			}
			v = v.WithField(heap.StepWriter, inner)
		}
	}
	return v
}

// givesToTemplate checks a result of a function that templates call.
func (f *frame) givesToTemplate(v *heap.Value, t types.Type, at ast.Node) {
	if model.IsText(t) || syntax.Is[*types.Slice](t) {
		data := f.Flatten(v, t, heap.Reading{Format: model.Template}, at).Only(heap.IsConcrete)
		f.Reach(data, leak.Sink{Site: leak.Site{Node: at}, Class: model.Encode, Name: "a template that calls this function"})
	}
}

package heap

// A table is a sparse array of values that costs nothing to copy. It is a tree,
// whose nodes the copies share until they write to them.
type table struct {
	root  *node
	shift uint8 // of an index, to choose among the root's children; 0 if the root is a leaf
	owner *owner
}

// An owner is an identity: a node may be written only by the table that has its owner.
type owner struct{ _ byte }

const (
	nodeBits = 4
	nodeSize = 1 << nodeBits
)

// A node has values if it is a leaf, and children if not.
type node struct {
	owner    *owner
	values   *[nodeSize]*Value
	children *[nodeSize]*node
}

var emptyNode = &node{values: new([nodeSize]*Value), children: new([nodeSize]*node)}

func (t *table) fork() table {
	t.owner = nil
	return *t
}

func (t *table) get(i int) *Value {
	n := t.root
	if i>>t.shift >= nodeSize {
		return nil
	}
	for shift := t.shift; n != nil; shift -= nodeBits {
		if shift == 0 {
			return n.values[i%nodeSize]
		}
		n = n.children[i>>shift%nodeSize]
	}
	return nil
}

func (t *table) set(i int, v *Value) {
	for i>>t.shift >= nodeSize {
		t.grow()
	}
	if t.owner == nil {
		t.owner = new(owner)
	}
	at := &t.root
	for shift := t.shift; ; shift -= nodeBits {
		if *at == nil || (*at).owner != t.owner {
			*at = (*at).copy(t.owner, shift == 0)
		}
		if shift == 0 {
			(*at).values[i%nodeSize] = v
			return
		}
		at = &(*at).children[i>>shift%nodeSize]
	}
}

func (t *table) grow() {
	root := emptyNode.copy(t.owner, false)
	root.children[0] = t.root
	t.root, t.shift = root, t.shift+nodeBits
}

func (n *node) copy(o *owner, isLeaf bool) *node {
	if n == nil {
		n = emptyNode
	}
	if isLeaf {
		c, values := newNode(o, n.values)
		c.values = values
		return c
	}
	c, children := newNode(o, n.children)
	c.children = children
	return c
}

// newNode makes a node and a copy of an array with one allocation.
func newNode[T *Value | *node](o *owner, array *[nodeSize]T) (*node, *[nodeSize]T) {
	both := &struct {
		node  node
		array [nodeSize]T
	}{node{owner: o}, *array}
	return &both.node, &both.array
}

// differences calls visit for each index at which two tables differ, in order.
// It may set that index in either.
func (t *table) differences(other *table, visit func(i int, x, y *Value)) {
	for t.shift < other.shift {
		t.grow()
	}
	for other.shift < t.shift {
		other.grow()
	}
	t.root.differences(other.root, 0, t.shift, visit)
}

func (n *node) differences(other *node, first int, shift uint8, visit func(i int, x, y *Value)) {
	switch {
	case n == other:
		return
	case n == nil:
		n = emptyNode
	case other == nil:
		other = emptyNode
	}
	for i := range nodeSize {
		if shift == 0 {
			if x, y := n.values[i], other.values[i]; x != y {
				visit(first+i, x, y)
			}
		} else if x, y := n.children[i], other.children[i]; x != y {
			x.differences(y, first+i<<shift, shift-nodeBits, visit)
		}
	}
}

package eval

import (
	"strings"

	"mcpcensus/extract/internal/ir"
)

// Call is one call, with its arguments evaluated.
type Call struct {
	M    *Machine
	At   *ir.Node
	This Value
	Args []Value
	// Named holds the named arguments, and may be nil.
	Named *Object
	Types []Value

	scope *Scope
	// open is set when an unknown number of arguments was spread.
	open bool
}

func (m *Machine) newCall(at *ir.Node, scope *Scope, args ...Value) *Call {
	return &Call{M: m, At: at, Args: args, scope: scope}
}

// With returns a call made at the same place with other arguments.
func (c *Call) With(args ...Value) *Call { return c.M.newCall(c.At, c.scope, args...) }

// Arg returns the argument at a position or under one of the names. A negative position means by name only.
func (c *Call) Arg(position int, names ...string) Value {
	if position >= 0 && position < len(c.Args) {
		return c.M.force(c.Args[position])
	}
	for _, name := range names {
		if c.Named != nil && c.Named.Slot(name) != nil {
			return c.M.Read(c.Named.Slot(name))
		}
	}
	switch {
	case c.open && position >= 0:
		return &Unknown{At: c.At}
	case c.Named != nil && c.Named.Open != nil && len(names) > 0:
		return c.Named.Open
	}
	return Undefined
}

// Callback returns the call's last function argument, or undefined.
func (c *Call) Callback() Value { return c.Arg(len(c.Args)-1, ir.TrailingBlock) }

func (m *Machine) arguments(n *ir.Node, scope *Scope) *Call {
	call := m.newCall(n, scope)
	for _, arg := range n.List {
		switch {
		case arg != nil && (arg.Kind == ir.Field || arg.Kind == ir.Spread && arg.Flags.Has(ir.Keywords)):
			if call.Named == nil {
				call.Named = m.NewMap(n)
			}
			m.fill(call.Named, &ir.Node{List: []*ir.Node{arg}}, scope)
		case arg != nil && arg.Kind == ir.Spread:
			call.spread(m.Items(m.Eval(arg.A, scope), arg))
		default:
			call.Args = append(call.Args, m.Eval(arg, scope))
		}
	}
	for _, kind := range n.Types {
		call.Types = append(call.Types, m.delay(n, func() Value { return m.Eval(kind, scope) }))
	}
	return call
}

// spread adds elements as arguments. One that may be absent becomes a choice, which a rest parameter undoes.
func (c *Call) spread(items []Item) {
	for _, item := range items {
		if !c.M.When.Implies(item.When) {
			c.open = c.open || IsUnknown(item.Value)
			item.Value = c.M.choose([]Alt{{item.Value, item.When, item.When.Off()}, {Value: Undefined}})
		}
		c.Args = append(c.Args, item.Value)
	}
}

// Type returns the first type argument, or undefined.
func (c *Call) Type() Value {
	if len(c.Types) == 0 {
		return Undefined
	}
	return c.M.force(c.Types[0])
}

// Rest returns the arguments from a position on, as a list.
func (c *Call) Rest(from int) *List {
	list := c.M.newList(0)
	for _, arg := range c.Args[min(from, len(c.Args)):] {
		if choice, ok := arg.(*Choice); ok {
			for _, each := range c.M.entryOf(nil, choice) {
				list.Items = append(list.Items, each.Item)
			}
		} else {
			list.Items = append(list.Items, Item{Value: c.M.force(arg)})
		}
	}
	return list
}

// IsDecorator reports whether the call is written as a decorator, or its result is called at once.
func (c *Call) IsDecorator() bool {
	text := c.At.File.Text
	return strings.HasSuffix(text[:c.At.Start], "@") || strings.HasPrefix(text[c.At.End:], "(")
}

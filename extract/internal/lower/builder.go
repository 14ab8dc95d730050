package lower

import (
	"strconv"
	"strings"
	"sync"

	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/syntax"
)

// builder holds what the front ends share: positions, and constructors for the common shapes.
type builder struct {
	file    *ir.File
	grammar *syntax.Grammar
	lower   func(syntax.Node) *ir.Node
}

func (b *builder) at(n syntax.Node, kind ir.Kind) *ir.Node {
	start, end, line := n.Span()
	return &ir.Node{Kind: kind, File: b.file, Start: start, End: end, Line: line}
}

// node lowers n, or gives nil if it is missing.
func (b *builder) node(n syntax.Node) *ir.Node {
	if n = b.unfolded(n); !n.Exists() {
		return nil
	}
	return b.lower(n)
}

// unfolded returns n with its children parsed.
func (b *builder) unfolded(n syntax.Node) syntax.Node {
	if !n.Folded() {
		return n
	}
	n, errors := n.Unfold()
	b.noteErrors(errors)
	return n
}

func (b *builder) noteErrors(stretches []syntax.Node) {
	for _, stretch := range stretches {
		b.file.Errors.Add(b.at(stretch, ir.Opaque))
	}
}

func (b *builder) field(n syntax.Node, name string) *ir.Node { return b.node(n.Field(name)) }

func (b *builder) nodes(all []syntax.Node) []*ir.Node {
	nodes := make([]*ir.Node, 0, len(all))
	for _, n := range all {
		if lowered := b.node(n); lowered != nil {
			nodes = append(nodes, lowered)
		}
	}
	return nodes
}

// statements lowers a sequence, splicing in the blocks that have no scope of their own.
func (b *builder) statements(all []syntax.Node) []*ir.Node {
	var statements []*ir.Node
	for _, n := range b.nodes(all) {
		if n.Kind == ir.Block && n.Flags == ir.Inline {
			for _, inner := range n.List {
				if inner != nil {
					statements = append(statements, inner)
				}
			}
		} else {
			statements = append(statements, n)
		}
	}
	return statements
}

func (b *builder) build(n syntax.Node, kind ir.Kind, text string, operands ...*ir.Node) *ir.Node {
	node := b.at(n, kind)
	node.Text = text
	for i, slot := range []**ir.Node{&node.A, &node.B, &node.C}[:len(operands)] {
		*slot = operands[i]
	}
	return node
}

func (b *builder) group(n syntax.Node, kind ir.Kind, flags ir.Flags, list ...*ir.Node) *ir.Node {
	node := b.at(n, kind)
	node.Flags, node.List = flags, list
	return node
}

func flagged(n *ir.Node, flags ir.Flags) *ir.Node {
	n.Flags |= flags
	return n
}

func flagIf(condition bool, flags ir.Flags) ir.Flags {
	if condition {
		return flags
	}
	return 0
}

func (b *builder) leaf(n syntax.Node, kind ir.Kind) *ir.Node { return b.build(n, kind, n.Text()) }

func (b *builder) name(n syntax.Node, name string) *ir.Node { return b.build(n, ir.Name, name) }

func (b *builder) block(n syntax.Node) *ir.Node {
	return b.group(n, ir.Block, 0, b.statements(n.Children())...)
}

func (b *builder) inline(n syntax.Node, list ...*ir.Node) *ir.Node {
	return b.group(n, ir.Block, ir.Inline, list...)
}

func (b *builder) call(n syntax.Node, callee *ir.Node, args ...*ir.Node) *ir.Node {
	call := b.build(n, ir.Call, "", callee)
	call.List = args
	return call
}

func (b *builder) method(n syntax.Node, receiver *ir.Node, name string, args ...*ir.Node) *ir.Node {
	return b.call(n, b.build(n, ir.Member, name, receiver), args...)
}

func (b *builder) not(n syntax.Node, operand *ir.Node) *ir.Node {
	return b.build(n, ir.Unary, "!", operand)
}

func (b *builder) declare(n syntax.Node, name string, value *ir.Node) *ir.Node {
	return b.build(n, ir.Declare, "", b.name(n, name), value)
}

// branch lowers the construct whose fields are condition, consequence and alternative.
func (b *builder) branch(n syntax.Node) *ir.Node {
	return b.build(n, ir.If, "", b.field(n, "condition"), b.field(n, "consequence"), b.field(n, "alternative"))
}

var operatorSpellings = map[string]string{
	"===": "==", "!==": "!=", "and": "&&", "or": "||", "?:": "??", "instanceof": "is",
}

func (b *builder) operation(n syntax.Node, operator string, left, right *ir.Node) *ir.Node {
	if spelling, ok := operatorSpellings[operator]; ok {
		operator = spelling
	}
	if operator == "&&" || operator == "||" || operator == "??" {
		return b.build(n, ir.Logical, operator, left, right)
	}
	return b.build(n, ir.Binary, operator, left, right)
}

// binary lowers the construct whose fields are left, operator and right.
func (b *builder) binary(n syntax.Node) *ir.Node {
	return b.operation(n, n.Field("operator").Text(), b.field(n, "left"), b.field(n, "right"))
}

// assignment lowers = and its compound forms. += keeps its own operator, since it grows a list in place.
func (b *builder) assignment(n syntax.Node, operator string, target, value *ir.Node) *ir.Node {
	if operator != "=" && operator != "" {
		if operator != "+=" {
			operator = strings.TrimSuffix(operator, "=")
		}
		value = b.operation(n, operator, target, value)
	}
	return b.build(n, ir.Assign, "", target, value)
}

// step lowers ++ and --.
func (b *builder) step(n syntax.Node, target *ir.Node) *ir.Node {
	operator := "-="
	if n.Has("++") {
		operator = "+="
	}
	return b.assignment(n, operator, target, b.build(n, ir.Number, "1"))
}

// countedLoop lowers for (init; condition; update) body.
func (b *builder) countedLoop(n syntax.Node, init, condition, update, body *ir.Node) *ir.Node {
	return b.group(n, ir.Block, 0, b.inline(n, init), b.build(n, ir.While, "", condition, update, body))
}

// function makes a Function whose body is lowered when first needed.
func (b *builder) function(n syntax.Node, fn *ir.Func, body func() *ir.Node) *ir.Node {
	node := b.at(n, ir.Function)
	node.Func, fn.Body = fn, sync.OnceValue(body)
	return node
}

// result makes a function body of an expression.
func (b *builder) result(n syntax.Node) *ir.Node { return b.build(n, ir.Return, "", b.node(n)) }

func (b *builder) class(n syntax.Node, class *ir.Class) *ir.Node {
	node := b.at(n, ir.ClassDef)
	node.Class = class
	return node
}

func (b *builder) member(n syntax.Node, name string, flags ir.Flags, value *ir.Node) *ir.ClassMember {
	return &ir.ClassMember{Name: name, Flags: flags, Value: value, At: b.at(n, ir.Opaque)}
}

// path makes a.b.c of a qualified name.
func (b *builder) path(n syntax.Node, segments []string) *ir.Node {
	node := b.name(n, strings.TrimSpace(segments[0]))
	for _, segment := range segments[1:] {
		node = b.build(n, ir.Member, strings.TrimSpace(segment), node)
	}
	return node
}

func (b *builder) typeRef(n syntax.Node, resolver *ir.Node) *ir.Node {
	return b.build(n, ir.TypeRef, resolver.LastName(), resolver)
}

// shapedType makes the type of a slice ("[]"), map ("map") or pointer ("*").
func (b *builder) shapedType(n syntax.Node, shape string, args ...*ir.Node) *ir.Node {
	ref := b.build(n, ir.TypeRef, shape)
	ref.Types = args
	return ref
}

// arm is one case of a switch. Without tests it is the default.
type arm struct {
	tests []*ir.Node
	body  *ir.Node
}

// subject names the value that a switch is about. No language can spell it.
const subject = "switch subject"

func (b *builder) matches(n syntax.Node, value *ir.Node) *ir.Node {
	return b.build(n, ir.Binary, "==", b.name(n, subject), value)
}

// cases lowers a switch to a chain of branches.
func (b *builder) cases(n syntax.Node, value *ir.Node, flags ir.Flags, arms []arm) *ir.Node {
	var chain *ir.Node
	for _, arm := range arms {
		if len(arm.tests) == 0 {
			chain = arm.body
		}
	}
	for i := len(arms) - 1; i >= 0; i-- {
		if len(arms[i].tests) == 0 {
			continue
		}
		test := arms[i].tests[0]
		for _, other := range arms[i].tests[1:] {
			test = b.build(n, ir.Logical, "||", test, other)
		}
		chain = b.build(n, ir.If, "", test, arms[i].body, chain)
	}
	return b.group(n, ir.Block, flags, b.declare(n, subject, value), chain)
}

// fallThrough gives the tests of each arm that has no body to the next one.
func fallThrough(arms []arm) []arm {
	var merged []arm
	var pending []*ir.Node
	isDefault := false
	for _, next := range arms {
		pending, isDefault = append(pending, next.tests...), isDefault || len(next.tests) == 0
		if next.body.Kind == ir.Block && len(next.body.List) == 0 {
			continue
		}
		if isDefault {
			pending = nil
		}
		merged, pending, isDefault = append(merged, arm{pending, next.body}), nil, false
	}
	return merged
}

// unescape resolves the backslash escapes that the seven languages share, and leaves the others as they are.
func unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var out strings.Builder
	for len(text) > 0 {
		switch {
		case text[0] != '\\' || len(text) == 1:
			out.WriteByte(text[0])
			text = text[1:]
		case strings.ContainsRune("'\"`$", rune(text[1])):
			out.WriteByte(text[1])
			text = text[2:]
		case text[1] == '\n':
			text = text[2:]
		default:
			char, _, tail, err := strconv.UnquoteChar(text, 0)
			if err != nil {
				char, tail = '\\', text[1:]
			}
			out.WriteRune(char)
			text = tail
		}
	}
	return out.String()
}

// quoted lowers a literal that has no interpolation, whatever its prefix and however many its quotes.
func (b *builder) quoted(n syntax.Node) *ir.Node {
	text := n.Text()
	open := strings.IndexAny(text, "\"'`")
	if open < 0 {
		return b.at(n, ir.Opaque)
	}
	prefix, quote := text[:open], text[open:open+1]
	text = strings.TrimRight(text[open:], "#")
	if triple := strings.Repeat(quote, 3); len(text) >= 6 && strings.HasPrefix(text, triple) {
		quote = triple
	}
	text = strings.TrimSuffix(strings.TrimPrefix(text, quote), quote)
	if !strings.ContainsAny(prefix, "rR@") && quote != "`" {
		text = unescape(text)
	}
	return b.build(n, ir.String, text)
}

// interpolated lowers a string whose children of the given kinds are expressions. margin is the length of its quotes.
func (b *builder) interpolated(n syntax.Node, margin [2]int, hole func(syntax.Node) *ir.Node, kinds ...string) *ir.Node {
	from, to, _ := n.Span()
	from, to = from+margin[0], to-margin[1]
	template := b.at(n, ir.Template)
	literal := func(end int) {
		template.List = append(template.List, b.build(n, ir.String, unescape(b.file.Text[min(from, end):end])))
	}
	for _, child := range n.Children(kinds...) {
		start, end, _ := child.Span()
		literal(start)
		template.List, from = append(template.List, hole(child)), end
	}
	literal(max(to, 0))
	if len(template.List) == 1 {
		return template.List[0]
	}
	return template
}

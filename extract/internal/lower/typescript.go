package lower

import (
	"strings"

	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/syntax"
)

type typeScript struct{ *builder }

func newTypeScript(b *builder) func(syntax.Node) *ir.Node { return typeScript{b}.statement }

func (t typeScript) statement(n syntax.Node) *ir.Node {
	switch n.Kind() {
	case "expression_statement", "else_clause", "labeled_statement":
		return t.node(n.Last())
	case "statement_block":
		return t.block(n)
	case "ERROR":
		return t.inline(n, t.statements(n.Children())...)
	case "lexical_declaration", "variable_declaration":
		return t.inline(n, t.nodes(n.Children())...)
	case "variable_declarator":
		return t.build(n, ir.Declare, "", t.field(n, "name"), t.field(n, "value"))
	case "function_declaration", "generator_function_declaration":
		return t.declare(n, n.Field("name").Text(), t.functionOf(n))
	case "class_declaration", "abstract_class_declaration":
		return t.declare(n, n.Field("name").Text(), t.classOf(n))
	case "enum_declaration":
		return t.declare(n, n.Field("name").Text(), t.enum(n.Field("body")))
	case "internal_module":
		return t.declare(n, n.Field("name").Text(), t.namespace(n.Field("body")))
	case "import_statement":
		return t.importStatement(n)
	case "export_statement":
		return t.exportStatement(n)
	case "if_statement", "ternary_expression":
		return t.branch(n)
	case "switch_statement":
		return t.switchStatement(n)
	case "for_in_statement":
		loop := t.build(n, ir.Loop, "", t.field(n, "left"), t.field(n, "right"), t.field(n, "body"))
		return flagged(loop, flagIf(n.Has("in"), ir.Keys))
	case "for_statement":
		return t.countedLoop(n, t.field(n, "initializer"), t.field(n, "condition"), t.field(n, "increment"), t.field(n, "body"))
	case "while_statement":
		return t.build(n, ir.While, "", t.field(n, "condition"), nil, t.field(n, "body"))
	case "do_statement":
		return t.group(n, ir.Block, ir.Breakable, t.field(n, "body"))
	case "try_statement":
		attempt := t.build(n, ir.Try, "", t.field(n, "body"), t.field(n.Field("handler"), "body"))
		return t.inline(n, attempt, t.field(n.Field("finalizer"), "body"))
	case "return_statement":
		return t.build(n, ir.Return, "", t.node(n.First()))
	case "throw_statement":
		return t.at(n, ir.Throw)
	case "break_statement":
		return t.at(n, ir.Break)
	case "continue_statement":
		return t.at(n, ir.Continue)
	case "interface_declaration", "type_alias_declaration", "ambient_declaration", "function_signature",
		"empty_statement", "hash_bang_line":
		return nil
	}
	return t.expression(n)
}

func (t typeScript) expression(n syntax.Node) *ir.Node {
	switch n.Kind() {
	case "identifier", "shorthand_property_identifier_pattern":
		return t.leaf(n, ir.Name)
	case "string":
		return t.quoted(n)
	case "template_string":
		return t.interpolated(n, [2]int{1, 1}, func(hole syntax.Node) *ir.Node { return t.node(hole.First()) }, "template_substitution")
	case "number":
		return t.leaf(n, ir.Number)
	case "true", "false":
		return t.leaf(n, ir.Bool)
	case "null":
		return t.at(n, ir.Null)
	case "undefined":
		return t.at(n, ir.Undefined)
	case "regex":
		return t.regex(n)
	case "this":
		return t.at(n, ir.This)
	case "super":
		return t.at(n, ir.Super)
	case "import":
		return t.name(n, "require")
	case "parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression", "await_expression",
		"instantiation_expression", "decorator":
		return t.node(n.First())
	case "type_assertion":
		return t.node(n.Last())
	case "sequence_expression":
		return t.inline(n, t.nodes(n.Children())...)
	case "member_expression":
		if n.Text() == "import.meta" {
			return t.leaf(n, ir.Name)
		}
		member := t.build(n, ir.Member, n.Field("property").Text(), t.field(n, "object"))
		return flagged(member, flagIf(n.Has("optional_chain"), ir.Optional))
	case "subscript_expression":
		return t.build(n, ir.Index, "", t.field(n, "object"), t.field(n, "index"))
	case "call_expression":
		if args := n.Field("arguments"); args.Kind() == "template_string" {
			return t.node(args)
		}
		return t.call(n, t.field(n, "function"), t.nodes(n.Field("arguments").Children())...)
	case "new_expression":
		call := t.call(n, t.field(n, "constructor"), t.nodes(n.Field("arguments").Children())...)
		call.Kind = ir.New
		return call
	case "object", "object_pattern":
		return t.group(n, ir.Record, 0, t.entries(n)...)
	case "array", "array_pattern":
		return t.group(n, ir.Array, 0, t.elements(n)...)
	case "spread_element", "rest_pattern":
		return t.build(n, ir.Spread, "", t.node(n.First()))
	case "assignment_pattern", "object_assignment_pattern":
		return t.build(n, ir.Default, "", t.field(n, "left"), t.field(n, "right"))
	case "arrow_function", "function_expression", "function", "generator_function":
		return t.functionOf(n)
	case "class":
		return t.classOf(n)
	case "binary_expression":
		return t.binary(n)
	case "unary_expression":
		return t.build(n, ir.Unary, n.Field("operator").Text(), t.field(n, "argument"))
	case "update_expression":
		return t.step(n, t.field(n, "argument"))
	case "assignment_expression", "augmented_assignment_expression":
		return t.assignment(n, n.Field("operator").Text(), t.field(n, "left"), t.field(n, "right"))
	case "yield_expression":
		return flagged(t.build(n, ir.Yield, "", t.node(n.First())), flagIf(n.Has("*"), ir.Each))
	}
	return t.at(n, ir.Opaque)
}

func (t typeScript) regex(n syntax.Node) *ir.Node {
	pattern, flags := n.Field("pattern").Text(), n.Field("flags").Text()
	if strings.Contains(flags, "i") {
		pattern = "(?i)" + pattern
	}
	return flagged(t.build(n, ir.Regex, pattern), flagIf(strings.Contains(flags, "g"), ir.Global))
}

// elements keeps the holes of [, second].
func (t typeScript) elements(n syntax.Node) []*ir.Node {
	var elements []*ir.Node
	filled := false
	for child := range n.All() {
		switch {
		case child.Named():
			elements, filled = append(elements, t.node(child)), true
		case child.Kind() == "," && !filled:
			elements = append(elements, t.at(child, ir.Undefined))
		case child.Kind() == ",":
			filled = false
		}
	}
	return elements
}

func (t typeScript) entries(n syntax.Node) []*ir.Node {
	var entries []*ir.Node
	for _, child := range n.Children() {
		switch child.Kind() {
		case "pair", "pair_pattern":
			entries = append(entries, t.entry(child, child.Field("key"), t.field(child, "value")))
		case "method_definition":
			entries = append(entries, t.entry(child, child.Field("name"), t.functionOf(child)))
		case "shorthand_property_identifier", "shorthand_property_identifier_pattern":
			entries = append(entries, t.entry(child, child, t.leaf(child, ir.Name)))
		case "object_assignment_pattern":
			entries = append(entries, t.entry(child, child.Field("left"), t.node(child)))
		case "spread_element", "rest_pattern":
			entries = append(entries, t.node(child))
		default:
			entries = append(entries, t.build(child, ir.Spread, "", t.at(child, ir.Opaque)))
		}
	}
	return entries
}

func (t typeScript) entry(n, key syntax.Node, value *ir.Node) *ir.Node {
	if key.Kind() == "computed_property_name" {
		return t.build(n, ir.Field, "", value, t.node(key.First()))
	}
	return t.build(n, ir.Field, t.key(key), value)
}

func (t typeScript) key(n syntax.Node) string {
	if n.Kind() == "string" {
		return t.quoted(n).Text
	}
	return n.Text()
}

func (t typeScript) switchStatement(n syntax.Node) *ir.Node {
	var arms []arm
	for _, clause := range n.Field("body").Children() {
		next := arm{body: t.group(clause, ir.Block, 0, t.statements(clause.Fields("body"))...)}
		if value := clause.Field("value"); value.Exists() {
			next.tests = []*ir.Node{t.matches(value, t.node(value))}
		}
		arms = append(arms, next)
	}
	return t.cases(n, t.field(n, "value"), ir.Breakable, fallThrough(arms))
}

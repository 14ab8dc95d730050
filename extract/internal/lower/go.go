package lower

import (
	"strings"

	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/syntax"
)

type goSource struct{ *builder }

func newGo(b *builder) func(syntax.Node) *ir.Node { return goSource{b}.statement }

func (g goSource) statement(n syntax.Node) *ir.Node {
	switch n.Kind() {
	case "package_clause":
		g.file.Namespace = n.First().Text()
		return nil
	case "import_declaration", "import_spec_list", "var_declaration", "var_spec_list", "type_declaration", "ERROR":
		return g.inline(n, g.statements(n.Children())...)
	case "import_spec":
		return g.importSpec(n)
	case "const_declaration":
		return g.constants(n)
	case "var_spec":
		return g.variables(n)
	case "type_spec", "type_alias":
		return g.typeSpec(n)
	case "function_declaration", "method_declaration":
		return g.declaration(n)
	case "block":
		return g.block(n)
	case "expression_statement", "go_statement", "labeled_statement":
		return g.node(n.Last())
	case "short_var_declaration":
		return g.build(n, ir.Declare, "", g.field(n, "left"), g.values(n.Field("right"), len(n.Field("left").Children())))
	case "assignment_statement":
		return g.assignmentOf(n)
	case "inc_statement", "dec_statement":
		return g.step(n, g.node(n.First()))
	case "if_statement":
		return g.group(n, ir.Block, 0, g.field(n, "initializer"), g.branch(n))
	case "for_statement":
		return g.forStatement(n)
	case "expression_switch_statement", "type_switch_statement", "select_statement":
		return g.switchStatement(n)
	case "return_statement":
		if made := n.First().Last().Field("function").Text(); made == "fmt.Errorf" || strings.HasPrefix(made, "errors.New") || strings.HasPrefix(made, "errors.Wrap") {
			return g.at(n, ir.Throw)
		}
		return g.build(n, ir.Return, "", g.node(n.First()))
	case "break_statement":
		return g.at(n, ir.Break)
	case "continue_statement":
		return g.at(n, ir.Continue)
	case "defer_statement", "empty_statement":
		return nil
	}
	return g.expression(n)
}

// values lowers the right side of a binding of count names, which may be a "comma ok" form.
func (g goSource) values(list syntax.Node, count int) *ir.Node {
	value := g.node(list)
	if count == 2 && len(list.Children()) == 1 {
		switch list.First().Kind() {
		case "index_expression":
			return g.group(list, ir.Array, ir.Tuple, value, g.build(list, ir.Binary, "has", value.A, value.B))
		case "type_assertion_expression":
			return g.group(list, ir.Array, ir.Tuple, value, g.at(list, ir.Opaque))
		}
	}
	return value
}

func (g goSource) assignmentOf(n syntax.Node) *ir.Node {
	left := n.Field("left")
	value := g.values(n.Field("right"), len(left.Children()))
	// x = append(x, y) grows x in place, which keeps a list built under unknown conditions in one piece.
	if value != nil && value.Kind == ir.Call && value.A.Text == "append" && len(value.List) > 0 && value.List[0].Source() == left.Text() {
		value.A.Text = "append in place"
	}
	return g.assignment(n, n.Field("operator").Text(), g.node(left), value)
}

func (g goSource) forStatement(n syntax.Node) *ir.Node {
	clause, body := n.First(), g.field(n, "body")
	switch clause.Kind() {
	case "range_clause":
		flags := ir.Keys
		if len(clause.Field("left").Children()) == 2 {
			flags = ir.Pairs
		}
		return flagged(g.build(n, ir.Loop, "", g.field(clause, "left"), g.field(clause, "right"), body), flags)
	case "for_clause":
		return g.countedLoop(n, g.field(clause, "initializer"), g.field(clause, "condition"), g.field(clause, "update"), body)
	case "block":
		return g.build(n, ir.While, "", nil, nil, body)
	}
	return g.build(n, ir.While, "", g.node(clause), nil, body)
}

func (g goSource) switchStatement(n syntax.Node) *ir.Node {
	value := g.field(n, "value")
	if value == nil {
		value = g.build(n, ir.Bool, "true")
	}
	var arms []arm
	for _, clause := range n.Children("expression_case", "type_case", "communication_case", "default_case") {
		next := arm{body: g.group(clause, ir.Block, 0, g.statements(clause.Fields(""))...)}
		for _, test := range clause.Field("value").Children() {
			next.tests = append(next.tests, g.matches(test, g.node(test)))
		}
		if clause.Kind() == "type_case" || clause.Kind() == "communication_case" {
			next.tests = []*ir.Node{g.at(clause.First(), ir.Opaque)}
		}
		arms = append(arms, next)
	}
	block := g.group(n, ir.Block, 0, g.field(n, "initializer"))
	if alias := n.Field("alias"); alias.Exists() {
		block.List = append(block.List, g.declare(n, alias.Text(), value))
	}
	block.List = append(block.List, g.cases(n, value, ir.Breakable, arms))
	return block
}

func (g goSource) expression(n syntax.Node) *ir.Node {
	switch n.Kind() {
	case "identifier", "iota":
		return g.leaf(n, ir.Name)
	case "interpreted_string_literal", "raw_string_literal", "rune_literal":
		return g.quoted(n)
	case "int_literal", "float_literal":
		return g.leaf(n, ir.Number)
	case "true", "false":
		return g.leaf(n, ir.Bool)
	case "nil":
		return g.at(n, ir.Null)
	case "expression_list":
		if parts := n.Children(); len(parts) > 1 {
			return g.group(n, ir.Array, ir.Tuple, g.nodes(parts)...)
		}
		return g.node(n.First())
	case "parenthesized_expression", "literal_element", "type_assertion_expression":
		return g.node(n.First())
	case "type_instantiation_expression":
		return g.typeOf(n.Field("type")).A
	case "type_conversion_expression":
		// The grammar cannot tell a conversion from a call of a generic function with one argument.
		if generic := n.Field("type"); generic.Kind() == "generic_type" {
			return g.call(n, g.typeOf(generic).A, g.field(n, "operand"))
		}
		return g.field(n, "operand")
	case "selector_expression":
		return g.build(n, ir.Member, n.Field("field").Text(), g.field(n, "operand"))
	case "index_expression":
		return g.build(n, ir.Index, "", g.field(n, "operand"), g.field(n, "index"))
	case "slice_expression":
		return g.build(n, ir.Slice, "", g.field(n, "operand"), g.field(n, "start"), g.field(n, "end"))
	case "call_expression":
		return g.callOf(n)
	case "variadic_argument":
		return g.build(n, ir.Spread, "", g.node(n.First()))
	case "composite_literal":
		return g.composite(n, g.typeOf(n.Field("type")), n.Field("body"))
	case "literal_value":
		return g.composite(n, nil, n)
	case "keyed_element":
		key := g.node(n.First())
		return g.build(n, ir.Field, key.LastName(), g.node(n.Last()), key)
	case "func_literal":
		return g.functionOf(n, &ir.Func{})
	case "unary_expression":
		return g.build(n, ir.Unary, n.Field("operator").Text(), g.field(n, "operand"))
	case "binary_expression":
		// Follow the path on which nothing fails; otherwise every tool would be conditional.
		if left := n.Field("left").Text(); n.Field("right").Kind() == "nil" && (left == "err" || strings.HasSuffix(left, "Err")) {
			return g.build(n, ir.Unary, "!", g.build(n, ir.Bool, map[string]string{"!=": "true", "==": "false"}[n.Field("operator").Text()]))
		}
		return g.binary(n)
	}
	return g.at(n, ir.Opaque)
}

func (g goSource) callOf(n syntax.Node) *ir.Node {
	callee, args := n.Field("function"), n.Field("arguments")
	switch callee.Text() {
	case "panic":
		return g.at(n, ir.Throw)
	case "make":
		return g.build(n, ir.Composite, "", g.typeOf(args.First()))
	case "new":
		if kind := args.First().Kind(); kind == "type_identifier" || kind == "qualified_type" {
			return g.build(n, ir.Unary, "new", g.typeOf(args.First()))
		}
		return g.node(args.First())
	}
	return g.call(n, g.node(callee), g.nodes(args.Children())...)
}

func (g goSource) composite(n syntax.Node, kind *ir.Node, body syntax.Node) *ir.Node {
	literal := g.build(n, ir.Composite, "", kind)
	literal.List = g.nodes(body.Children())
	return literal
}

package lower

import (
	"strings"

	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/syntax"
)

type rustSource struct {
	*builder
	// attributes holds those read since the last item, which the grammar makes siblings of it.
	attributes *[]syntax.Node
}

func newRust(b *builder) func(syntax.Node) *ir.Node {
	return rustSource{b, new([]syntax.Node)}.statement
}

func (r rustSource) statement(n syntax.Node) *ir.Node {
	if strings.HasSuffix(n.Kind(), "_item") || n.Kind() == "use_declaration" {
		return r.item(n)
	}
	switch n.Kind() {
	case "block":
		return r.block(n)
	case "ERROR":
		return r.inline(n, r.statements(n.Children())...)
	case "expression_statement", "else_clause", "async_block", "unsafe_block":
		return r.node(n.Last())
	case "let_declaration":
		value := r.field(n, "value")
		if otherwise := r.field(n, "alternative"); otherwise != nil {
			return r.inline(n, r.declare(n, subject, value), r.build(n, ir.If, "", r.not(n, r.test(n.Field("pattern"))), otherwise))
		}
		return r.build(n, ir.Declare, "", r.pattern(n.Field("pattern")), value)
	case "let_condition":
		return r.inline(n, r.declare(n, subject, r.field(n, "value")), r.test(n.Field("pattern")))
	case "let_chain":
		return r.operation(n, "&&", r.node(n.First()), r.node(n.Last()))
	case "if_expression":
		return r.group(n, ir.Block, 0, r.branch(n))
	case "match_expression":
		var arms []arm
		for _, one := range n.Field("body").Children("match_arm") {
			test := r.test(one.Field("pattern").First())
			if guard := r.field(one.Field("pattern"), "condition"); guard != nil {
				test = r.operation(one, "&&", test, guard)
			}
			arms = append(arms, arm{[]*ir.Node{test}, r.field(one, "value")})
		}
		return r.cases(n, r.field(n, "value"), 0, append(arms, arm{body: r.at(n, ir.Throw)}))
	case "for_expression":
		return r.build(n, ir.Loop, "", r.pattern(n.Field("pattern")), r.field(n, "value"), r.field(n, "body"))
	case "while_expression", "loop_expression":
		return r.build(n, ir.While, "", r.field(n, "condition"), nil, r.field(n, "body"))
	case "return_expression":
		return r.build(n, ir.Return, "", r.node(n.First()))
	case "break_expression":
		return r.at(n, ir.Break)
	case "continue_expression":
		return r.at(n, ir.Continue)
	case "empty_statement", "macro_definition":
		return nil
	}
	return r.expression(n)
}

// pattern lowers what a pattern binds. Some(x) and Ok(x) are x itself.
func (r rustSource) pattern(n syntax.Node) *ir.Node {
	switch n.Kind() {
	case "identifier":
		return r.leaf(n, ir.Name)
	case "tuple_struct_pattern", "reference_pattern", "mut_pattern", "ref_pattern":
		return r.pattern(n.Last())
	case "tuple_pattern":
		tuple := r.group(n, ir.Array, ir.Tuple)
		for child := range n.All() {
			if child.Named() || child.Kind() == "_" {
				tuple.List = append(tuple.List, r.pattern(child))
			}
		}
		return tuple
	}
	return r.name(n, "_")
}

// test lowers a pattern to a condition on the subject that also binds the pattern's names.
func (r rustSource) test(n syntax.Node) *ir.Node {
	value := r.name(n, subject)
	bound := func(test *ir.Node) *ir.Node {
		return r.inline(n, r.build(n, ir.Declare, "", r.pattern(n), value), test)
	}
	switch wrapper := n.Field("type").Text(); {
	case n.Text() == "None":
		return r.matches(n, r.at(n, ir.Null))
	case !n.Exists(), n.Kind() == "identifier", wrapper == "Ok":
		return bound(r.build(n, ir.Bool, "true"))
	case wrapper == "Err":
		return r.build(n, ir.Bool, "false")
	case wrapper == "Some":
		return bound(r.not(n, r.matches(n, r.at(n, ir.Null))))
	case n.Kind() == "or_pattern":
		return r.operation(n, "||", r.test(n.First()), r.test(n.Last()))
	}
	return r.matches(n, r.node(n))
}

func (r rustSource) expression(n syntax.Node) *ir.Node {
	switch n.Kind() {
	case "identifier", "self", "type_identifier", "crate", "super":
		if n.Text() == "None" {
			return r.at(n, ir.Null)
		}
		return r.leaf(n, ir.Name)
	case "scoped_identifier", "scoped_type_identifier":
		return r.build(n, ir.Member, n.Field("name").Text(), r.field(n, "path"))
	case "string_literal", "raw_string_literal", "char_literal":
		return r.quoted(n)
	case "integer_literal", "float_literal":
		return r.leaf(n, ir.Number)
	case "boolean_literal":
		return r.leaf(n, ir.Bool)
	case "parenthesized_expression", "try_expression", "await_expression", "type_cast_expression", "generic_function",
		"generic_type", "generic_type_with_turbofish":
		return r.node(n.First())
	case "reference_expression":
		return r.field(n, "value")
	case "field_expression":
		if index := n.Field("field"); index.Kind() == "integer_literal" {
			return r.build(n, ir.Index, "", r.field(n, "value"), r.node(index))
		}
		return r.build(n, ir.Member, n.Field("field").Text(), r.field(n, "value"))
	case "index_expression":
		return r.build(n, ir.Index, "", r.node(n.First()), r.node(n.Last()))
	case "call_expression":
		call := r.call(n, r.field(n, "function"), r.nodes(n.Field("arguments").Children())...)
		if callee := call.A; callee != nil && callee.Kind == ir.Member && len(call.List) == 1 && strings.HasPrefix(callee.Text, "get_or_insert") {
			fallback := call.List[0]
			if callee.Text == "get_or_insert_with" {
				fallback = r.call(n, fallback)
			}
			return r.assignment(n, "??=", callee.A, fallback)
		}
		call.Types = r.nodes(n.Field("function").Field("type_arguments").Children())
		return call
	case "array_expression":
		return r.group(n, ir.Array, 0, r.nodes(n.Children())...)
	case "tuple_expression":
		return r.group(n, ir.Array, ir.Tuple, r.nodes(n.Children())...)
	case "struct_expression":
		return r.structLiteral(n)
	case "closure_expression":
		fn := &ir.Func{Flags: ir.Arrow, Params: r.params(n.Field("parameters"))}
		return r.function(n, fn, func() *ir.Node { return r.result(n.Field("body")) })
	case "macro_invocation":
		return r.macro(n)
	case "unary_expression":
		return r.build(n, ir.Unary, n.Text()[:1], r.node(n.First()))
	case "binary_expression":
		return r.binary(n)
	case "assignment_expression", "compound_assignment_expr":
		return r.assignment(n, n.Field("operator").Text(), r.field(n, "left"), r.field(n, "right"))
	}
	return r.at(n, ir.Opaque)
}

func (r rustSource) structLiteral(n syntax.Node) *ir.Node {
	fields := r.at(n, ir.Record)
	for _, child := range n.Field("body").Children() {
		switch child.Kind() {
		case "field_initializer", "shorthand_field_initializer":
			fields.List = append(fields.List, r.build(child, ir.Field, child.First("field_identifier", "identifier").Text(), r.node(child.Last())))
		case "base_field_initializer":
			fields.List = append([]*ir.Node{r.build(child, ir.Spread, "", r.node(child.First()))}, fields.List...)
		}
	}
	return r.build(n, ir.New, "", r.field(n, "name"), fields)
}

// arguments parses the tokens between a macro's or attribute's brackets as a list of expressions.
func (r rustSource) arguments(tokens syntax.Node) []*ir.Node {
	const before = "const A:A=["
	text := tokens.Text()
	if len(text) < 2 {
		return nil
	}
	start, _, line := tokens.Span()
	root, err := r.grammar.Parse(before+text[1:len(text)-1]+"];", start+1-len(before), line)
	if list := root.First().Field("value"); err == nil && list.Exists() {
		return r.nodes(list.Children())
	}
	return []*ir.Node{r.at(tokens, ir.Opaque)}
}

func (r rustSource) macro(n syntax.Node) *ir.Node {
	switch name := r.field(n, "macro").LastName(); name {
	case "vec":
		return r.group(n, ir.Array, 0, r.arguments(n.Last())...)
	case "concat":
		return r.group(n, ir.Template, 0, r.arguments(n.Last())...)
	case "format", "include_str":
		return r.call(n, r.name(n, name), r.arguments(n.Last())...)
	case "json":
		// Its tokens are a JavaScript literal.
		start, _, line := n.Last().Span()
		if root, err := typeScriptFrontEnd.grammar.Parse(n.Last().Text(), start, line); err == nil {
			script := &builder{file: r.file}
			script.lower = typeScript{script}.expression
			return script.node(root.First().First())
		}
	case "panic", "bail", "unreachable":
		return r.at(n, ir.Throw)
	}
	return r.at(n, ir.Opaque)
}

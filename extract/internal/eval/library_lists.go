package eval

import (
	"slices"

	"mcpcensus/extract/internal/ir"
)

func (c *Call) items() []Item { return c.M.Items(c.This, c.At) }

// each calls the callback of a list method on one element.
func (c *Call) each(element Value, position int) Value {
	if c.M.Unit.Family == ir.TypeScript {
		return c.Apply(c.Arg(0), element, Num(position), c.This)
	}
	if _, isMap := c.This.(*Object); isMap && c.M.Unit.Family == ir.Java && c.Named == nil {
		return c.Apply(c.Callback(), c.M.index(element, Num(0), c.At), c.M.index(element, Num(1), c.At))
	}
	// An unbound method, as in Tool::definition, takes the element as its receiver.
	if fn, ok := c.Callback().(*Func); ok && fn.class != nil && fn.this == nil && len(fn.Node.Func.Parameters()) == 0 {
		return c.M.Invoke(element, fn.Node.Func.Name, c.With())
	}
	if accessor := c.At.List; len(accessor) == 1 && accessor[0] != nil && accessor[0].Kind == ir.Member && !IsCallable(c.Callback()) {
		return c.M.Invoke(element, accessor[0].Text, c.With())
	}
	return c.Apply(c.Callback(), element)
}

// mapped builds a list by running add on what the callback makes of each element.
func (c *Call) mapped(add func(list *List, result Value)) *List {
	list, position := c.M.newList(0), 0
	c.M.ForEach(c.items(), func(element Value) {
		add(list, c.each(element, position))
		position++
	})
	return list
}

// filter keeps the elements that pass a test, and keeps conditionally those for which the test is unknown.
func (m *Machine) filter(source Value, at *ir.Node, test func(Value) Value) *List {
	kept := m.newList(0)
	m.ForEach(m.Items(source, at), func(element Value) {
		switch verdict := test(element); m.Truth(verdict) {
		case Yes:
			m.push(kept, m.Present(element))
		case Maybe:
			m.pushWhen(kept, m.Present(element), m.assume(at, false, m.Truth(ByDefault(verdict)) == No))
		}
	})
	return kept
}

func (m *Machine) find(source Value, at *ir.Node, test func(Value) Value) Value {
	var alts []Alt
	for _, item := range m.filter(source, at, test).Items {
		if alts = append(alts, Alt{Value: item.Value, When: item.When}); m.When.Implies(item.When) {
			return m.choose(alts)
		}
	}
	return m.choose(append(alts, Alt{Value: Undefined}))
}

// test is the predicate of a list method; without one, every element passes.
func (c *Call) test(element Value) Value {
	if c.Callback() == Undefined {
		return Bool{Is: true}
	}
	return c.each(element, 0)
}

func (c *Call) fails(element Value) Value { return c.M.Truth(c.test(element)).not().value(c.At) }

func (c *Call) listOf(flags ir.Flags, parts ...Value) *List {
	list := c.M.newList(flags)
	for _, part := range parts {
		c.M.extend(list, part, c.At)
	}
	return list
}

func (c *Call) flattenInto(list *List, v Value) {
	if _, isList := c.M.Present(v).(*List); isList || IsUnknown(v) {
		c.M.extend(list, v, c.At)
	} else if !IsNothing(v) {
		c.M.push(list, v)
	}
}

func (c *Call) extendThis(more Value) Value {
	if list, ok := c.This.(*List); ok {
		c.M.extend(list, more, c.At)
	}
	return c.This
}

func listMethodGroups() map[string]builtin {
	return map[string]builtin{
		"push append unshift add insert pushback enqueue": func(c *Call) Value {
			if _, positioned := c.Arg(0).(Num); positioned && len(c.Args) == 2 {
				return c.extendThis(c.Rest(1))
			}
			if c.At.LastName() == "Append" {
				return c.listOf(0, c.This, c.Rest(0))
			}
			return c.extendThis(c.Rest(0))
		},
		"extend addall addrange update unionwith extendfromslice": func(c *Call) Value { return c.extendThis(c.Arg(0)) },
		`sort reverse stream iter itermut intoiter assequence asenumerable asreadonly distinct distinctby orderby orderbydescending thenby
		 sorted sortedby sortby peek cast oftype parallelstream`: receiver,
		"tolist toarray tovec copy clone tosorted tomutablelist totypedarray toimmutablearray toimmutablelist build": func(c *Call) Value {
			return c.listOf(0, c.This)
		},
		"toset tohashset tomutableset tofrozenset": func(c *Call) Value { return c.listOf(ir.Set, c.This) },
		"collect": func(c *Call) Value {
			if collector, ok := c.Arg(0).(*Native); ok {
				return c.Apply(collector, c.This)
			}
			return c.This
		},
		"addobject":                   func(c *Call) Value { node := c.M.NewMap(c.At); c.extendThis(c.M.NewList(node)); return node },
		"values":                      receiver,
		"keys":                        func(c *Call) Value { return c.This },
		"entries enumerate withindex": func(c *Call) Value { return c.M.view(c.This, c.At, pairsView) },
		"map select mapindexed":       func(c *Call) Value { return c.mapped(c.M.push) },
		"flatmap selectmany mapnotnull filtermap": func(c *Call) Value { return c.mapped(c.flattenInto) },
		"foreach oneach": func(c *Call) Value { c.mapped(func(*List, Value) {}); return c.This },
		"flat flatten filternotnull": func(c *Call) Value {
			list := c.M.newList(0)
			c.M.ForEach(c.items(), func(element Value) { c.flattenInto(list, element) })
			return list
		},
		"filter where findall": func(c *Call) Value { return c.M.filter(c.This, c.At, c.test) },
		"filternot":            func(c *Call) Value { return c.M.filter(c.This, c.At, c.fails) },
		"find first firstordefault firstornull findfirst single singleordefault next": func(c *Call) Value { return c.M.find(c.This, c.At, c.test) },
		"some any anymatch exists isnotempty":                                         func(c *Call) Value { return c.M.occupied(c.M.filter(c.This, c.At, c.test)).value(c.At) },
		"none nonematch isempty":                                                      func(c *Call) Value { return c.M.occupied(c.M.filter(c.This, c.At, c.test)).not().value(c.At) },
		"every all allmatch":                                                          func(c *Call) Value { return c.M.occupied(c.M.filter(c.This, c.At, c.fails)).not().value(c.At) },
		"includes contains has":                                                       func(c *Call) Value { return c.M.binary("has", c.This, c.Arg(0), c.At) },
		"len size count":                                                              func(c *Call) Value { return c.M.length(c.This, c.At) },
		"get at":                                                                      func(c *Call) Value { return c.M.index(c.This, c.Arg(0), c.At) },
		"getkey":                                                                      func(c *Call) Value { return c.M.index(c.This, Num(0), c.At) },
		"getvalue":                                                                    func(c *Call) Value { return c.M.index(c.This, Num(1), c.At) },
		"last pop":                                                                    func(c *Call) Value { return c.M.index(c.This, Num(-1), c.At) },
		"intersection":                                                                func(c *Call) Value { return c.M.binary("&", c.This, c.Arg(0), c.At) },
		"difference except":                                                           func(c *Call) Value { return c.M.binary("-", c.This, c.Arg(0), c.At) },
		"concat plus union chain": func(c *Call) Value {
			list := c.listOf(0, c.This)
			c.M.ForEach(c.Rest(0).Items, func(more Value) { c.flattenInto(list, more) })
			return list
		},
		"remove delete discard removeif removeall retain splice clear shift": loosen,
		"slice sublist":         sliceList,
		"reduce fold aggregate": reduce,
		"join jointostring":     func(c *Call) Value { return c.join(c.This, c.Arg(0, "separator")) },
		"indexof":               indexOf,
		"associateby":           func(c *Call) Value { return c.keyed(c.This, c.Callback(), Undefined) },
		"todictionary":          func(c *Call) Value { return c.keyed(c.This, c.Arg(0), c.Arg(1)) },
		"tomap":                 func(c *Call) Value { return newMapFrom(c.With(c.This)) },
		"associate":             func(c *Call) Value { return newMapFrom(c.With(c.mapped(c.M.push))) },
	}
}

// loosen models removal: the elements that may have gone become conditional, since a flag may be what removes them.
func loosen(c *Call) Value {
	list, ok := c.This.(*List)
	if !ok {
		return nil
	}
	_, byValue := AsStr(c.Arg(0))
	for i, item := range list.Items {
		if item.When == nil && (!byValue || c.M.equal(item.Value, c.Arg(0)) != No) {
			list.Items[i].When = c.M.doubt(c.At)
		}
	}
	return &Unknown{At: c.At}
}

// bounds resolves the arguments of a slice.
func bounds(c *Call, length int) (from, to int, known bool) {
	limits := [2]int{0, length}
	for i := range limits {
		switch limit := c.Arg(i).(type) {
		case Num:
			if limit < 0 {
				limit += Num(length)
			}
			limits[i] = int(min(max(limit, 0), Num(length)))
		case Nothing:
		default:
			return 0, length, false
		}
	}
	return min(limits[0], limits[1]), limits[1], limits[0] >= 0 && limits[1] >= 0
}

// sliceList keeps everything if the bounds are unknown, or describe one page of a paginated answer.
func sliceList(c *Call) Value {
	items := c.items()
	from, to, known := bounds(c, len(items))
	if !known || slices.ContainsFunc(items, func(item Item) bool { return IsUnknown(item.Value) }) && from >= len(items) {
		from, to = 0, len(items)
	}
	return &List{Items: slices.Clone(items[from:to]), born: c.M.epoch}
}

func reduce(c *Call) Value {
	step, total := c.Arg(0), c.Arg(1)
	if !IsCallable(step) {
		step, total = c.Callback(), c.Arg(0)
	}
	slot := &Slot{value: total, born: c.M.epoch, variable: true}
	c.M.ForEach(c.items(), func(element Value) { c.M.write(slot, c.Apply(step, slot.value, element)) })
	return slot.value
}

func indexOf(c *Call) Value {
	switch c.M.Truth(c.M.binary("has", c.This, c.Arg(0), c.At)) {
	case Yes:
		return Num(slices.IndexFunc(c.items(), func(item Item) bool { return c.M.equal(item.Value, c.Arg(0)) == Yes }))
	case No:
		return Num(-1)
	}
	return nil
}

// keyed makes a map of a list, given functions for the key and, optionally, the value.
func (c *Call) keyed(source, key, value Value) Value {
	table := c.M.NewMap(c.At)
	c.M.ForEach(c.M.Items(source, c.At), func(element Value) {
		entry := element
		if _, isFunction := value.(*Func); isFunction {
			entry = c.Apply(value, element)
		}
		c.M.putAt(table, c.Apply(key, element), entry, c.At)
	})
	return table
}

func collectionConstructors() map[string]builtin {
	from := func(flags ir.Flags) builtin {
		return func(c *Call) Value {
			// The other arguments that these take are a capacity or a comparer.
			if _, isCapacity := c.Arg(0).(Num); isCapacity || isSymbol(c.Arg(0)) {
				return c.M.newList(flags)
			}
			return c.listOf(flags, c.Arg(0))
		}
	}
	return map[string]builtin{
		"list tuple array arraylist linkedlist copyonwritearraylist vec jsonarray sorted reversed iter deque": from(0),
		"set frozenset hashset linkedhashset treeset btreeset":                                                from(ir.Set),
		`map dict weakmap hashmap linkedhashmap treemap concurrenthashmap enummap dictionary concurrentdictionary sorteddictionary
		 ordereddict jsonobject btreemap indexmap`: newMapFrom,
		"defaultdict": func(c *Call) Value {
			table := c.M.NewMap(c.At)
			table.factory = c.Arg(0)
			return table
		},
	}
}

func isSymbol(v Value) bool {
	_, is := v.(*External)
	return is
}

func collectionFunctions() map[string]builtin {
	ofArguments := func(c *Call) Value {
		if list, ok := c.Arg(0).(*List); ok && len(c.Args) == 1 && c.M.Unit.Family == ir.Java && !list.flags.Has(ir.Tuple) && c.At.File.Language != ir.Kotlin {
			return c.listOf(0, list)
		}
		return c.Rest(0)
	}
	appended := func(c *Call) Value { return c.listOf(0, c.Arg(0), c.Rest(1)) }
	return map[string]builtin{
		`list.of set.of stream.of arrays.aslist array.of collections.singletonlist collections.singleton collections.emptylist listof setof
		 arrayof mutablelistof mutablesetof arraylistof emptylist emptyset enumset.of array.empty enumerable.empty immutablelist.of`: ofArguments,
		"listofnotnull": func(c *Call) Value {
			return c.M.filter(c.Rest(0), c.At, func(v Value) Value { return c.M.binary("!=", v, Null, c.At) })
		},
		"list.copyof set.copyof arrays.stream slices.collect slices.sorted slices.values slices.compact slices.sortedfunc": func(c *Call) Value {
			return c.listOf(0, c.Arg(0))
		},
		"array.from": func(c *Call) Value {
			if len(c.Args) > 1 {
				return c.M.Invoke(c.listOf(0, c.Arg(0)), "map", c.With(c.Arg(1)))
			}
			return c.listOf(0, c.Arg(0))
		},
		"array.isarray": func(c *Call) Value { return c.M.binary("is", c.Arg(0), &External{Path: "Array"}, c.At) },
		"slices.concat itertools.chain stream.concat": func(c *Call) Value { return c.listOf(0, c.Args...) },
		"chain.fromiterable":                          onFirst("flatten"),
		"append":                                      appended,
		"appendinplace": func(c *Call) Value {
			if list, ok := c.Arg(0).(*List); ok {
				c.M.extend(list, c.Rest(1), c.At)
				return list
			}
			return appended(c)
		},
		"copy":                func(c *Call) Value { return c.M.Invoke(c.Arg(0), "extend", c.With(c.Arg(1))) },
		"len":                 func(c *Call) Value { return c.M.length(c.Arg(0), c.At) },
		"slices.contains":     onFirst("contains"),
		"slices.containsfunc": onFirst("some"),
		"slices.deletefunc":   onFirst("filternot"),
		"enumerate":           func(c *Call) Value { return c.M.view(c.listOf(0, c.Arg(0)), c.At, pairsView) },
		"any":                 func(c *Call) Value { return c.M.occupied(c.M.filter(c.Arg(0), c.At, c.boolean)).value(c.At) },
		"all": func(c *Call) Value {
			return c.M.occupied(c.M.filter(c.Arg(0), c.At, func(v Value) Value { return c.M.Truth(v).not().value(c.At) })).not().value(c.At)
		},
		"next": func(c *Call) Value { return c.M.Invoke(c.Arg(0), "first", c.With()) },
		"filter": func(c *Call) Value {
			return c.M.filter(c.Arg(1), c.At, func(v Value) Value {
				if IsNothing(c.Arg(0)) {
					return v
				}
				return c.Apply(c.Arg(0), v)
			})
		},
		"zip": func(c *Call) Value {
			pairs := c.M.view(c.listOf(0, c.Arg(0)), c.At, pairsView)
			for i, item := range pairs.Items {
				pairs.Items[i].Value = c.M.tuple(c.M.index(item.Value, Num(1), c.At), c.M.index(c.listOf(0, c.Arg(1)), Num(i), c.At))
			}
			return pairs
		},
		"buildlist buildset": func(c *Call) Value { list := c.M.newList(0); runWith(c, list); return list },
		"buildmap":           func(c *Call) Value { table := c.M.NewMap(c.At); runWith(c, table); return table },
		"collectors.tomap": func(c *Call) Value {
			return &Native{Run: func(stream *Call) Value { return c.keyed(stream.Arg(0), c.Arg(0), c.Arg(1)) }}
		},
		"object.keys maps.keys":     func(c *Call) Value { return c.M.view(c.Arg(0), c.At, keysView) },
		"object.values maps.values": func(c *Call) Value { return c.M.view(c.Arg(0), c.At, valuesView) },
		"object.entries":            func(c *Call) Value { return c.M.view(c.Arg(0), c.At, pairsView) },
		"object.hasown":             func(c *Call) Value { return c.M.binary("has", c.Arg(0), c.Arg(1), c.At) },
		"object.assign maps.copy":   assign,
		"object.fromentries types.simplenamespace object.create": func(c *Call) Value {
			record := newMapFrom(c).(*Object)
			record.isMap = false
			return record
		},
		"map.entry pair keyvaluepair.create":                             func(c *Call) Value { return c.M.tuple(c.Args...) },
		"mapof mutablemapof emptymap map.ofentries collections.emptymap": func(c *Call) Value { return newMapFrom(c.With(c.Rest(0))) },
		"map.copyof": newMapFrom,
		"map.of": func(c *Call) Value {
			table := c.M.NewMap(c.At)
			for i := 0; i+1 < len(c.Args); i += 2 {
				c.M.putAt(table, c.Arg(i), c.Arg(i+1), c.At)
			}
			c.M.models.Built(table)
			return table
		},
	}
}

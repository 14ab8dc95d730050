package builtin

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"mcpcensus/extract/internal/heap"
	"mcpcensus/extract/internal/interp"
	"mcpcensus/extract/internal/operate"
)

// PerAlternative makes a model that runs once for each alternative of its arguments.
func PerAlternative(model interp.Builtin) interp.Builtin {
	var lifted interp.Builtin
	lifted = func(c *interp.Call) heap.Value {
		for i := range c.Args {
			if _, isChoice := c.Arg(i).(*heap.Choice); !isChoice {
				continue
			}
			return c.M.Each(c.Arg(i), func(alt heap.Value) heap.Value {
				single := *c
				single.Args = slices.Clone(c.Args)
				if single.Args[i] = alt; c.M.Spent() {
					return heap.Lost(c.At)
				}
				return cmp.Or(lifted(&single), heap.Value(c.M.UnknownFrom(alt, c.At)))
			})
		}
		return model(c)
	}
	return func(c *interp.Call) heap.Value {
		combinations := 1
		for i := range c.Args {
			if _, isChoice := c.Arg(i).(*heap.Choice); !isChoice {
				continue
			}
			if combinations *= len(heap.Alts(c.Arg(i))); combinations > maxCombinations {
				return c.M.UnknownFrom(c.Arg(i), c.At).With(heap.Term{Op: heap.DerivedOp, Parts: c.Args})
			}
		}
		c.M.Steps += combinations * len(c.Args) / 16
		return lifted(c)
	}
}

// maxCombinations stops a call such as Math.max(...widths), whose every argument is a choice.
const maxCombinations = 4 * heap.MaxAlts

// Scalars are the arguments of a call, each of them text, a number or missing.
type Scalars []heap.Value

// Text returns the argument at a position, or the fallback if it is no text.
func (s Scalars) Text(position int, fallback string) string {
	if position < len(s) {
		if text, ok := heap.AsStr(s[position]); ok {
			return text.Text
		}
	}
	return fallback
}

// Int returns the argument at a position, or the fallback if it is no number.
func (s Scalars) Int(position, fallback int) int {
	if position < len(s) {
		if number, ok := s[position].(heap.Num); ok {
			return int(max(min(number, math.MaxInt32), math.MinInt32))
		}
	}
	return fallback
}

// maxMadeLength bounds what repeating or padding makes.
const maxMadeLength = 10_000

// OnText models a method of text. kinds has a letter for each argument that it may take: t for text, n for a number.
// apply gives a string, int, bool or []string, or nil where it does not know.
func OnText(kinds string, apply func(text string, args Scalars) any) interp.Builtin {
	return PerAlternative(func(c *interp.Call) heap.Value {
		text, known := heap.AsStr(c.This)
		if !known || len(c.Args) > len(kinds) || c.Named != nil || c.IsOpen {
			return nil
		}
		args := make(Scalars, len(c.Args))
		for i := range args {
			args[i] = c.Arg(i)
			_, isText := heap.AsStr(args[i])
			number, isNumber := args[i].(heap.Num)
			if !(kinds[i] == 't' && isText || kinds[i] == 'n' && isNumber && number <= maxMadeLength || heap.IsNothing(args[i])) {
				return c.M.UnknownFrom(args[i], c.At)
			}
		}
		c.M.Steps += len(text.Text) / 64
		switch result := apply(text.Text, args).(type) {
		case string:
			c.M.Steps += len(result) / 64
			text.Text = result
			return text
		case int:
			return heap.Num(result)
		case bool:
			return heap.Bool{Is: result, At: c.At}
		case []string:
			return textList(c, text, result)
		}
		return nil
	})
}

func textList(c *interp.Call, whole heap.Str, parts []string) heap.Value {
	if len(parts) > operate.MaxIterations {
		return heap.Lost(c.At)
	}
	list := c.M.EmptyList(0)
	for _, part := range parts {
		c.M.Push(list, heap.Str{Text: part, At: whole.At})
	}
	return list
}

// OnNumbers models a function of known numbers.
func OnNumbers(apply func(numbers []float64) float64) interp.Builtin {
	return PerAlternative(func(c *interp.Call) heap.Value {
		numbers := make([]float64, len(c.Args))
		for i := range numbers {
			number, known := c.Arg(i).(heap.Num)
			if numbers[i] = float64(number); !known {
				return c.M.UnknownFrom(c.Arg(i), c.At)
			}
		}
		return OnlyIf(len(numbers) > 0, func() heap.Value { return heap.Num(apply(numbers)) })
	})
}

// Repeat returns a text several times over, or nil if that is long.
func Repeat(text string, times int) any {
	if len(text)*times > maxMadeLength {
		return nil
	}
	return strings.Repeat(text, max(times, 0))
}

// Padding returns as much of a filler as brings a text to a width.
func Padding(text, filler string, width int) string {
	missing := min(width, maxMadeLength) - utf8.RuneCountInString(text)
	if missing <= 0 || filler == "" {
		return ""
	}
	return string([]rune(strings.Repeat(filler, missing/utf8.RuneCountInString(filler)+1))[:missing])
}

// Position turns an offset in bytes into one in letters. A negative one stays.
func Position(text string, offset int) int {
	if offset < 0 {
		return offset
	}
	return utf8.RuneCountInString(text[:offset])
}

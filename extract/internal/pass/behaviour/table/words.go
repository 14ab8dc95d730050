package table

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"mcpcensus/extract/internal/text/phrase"
)

// Effect is what an action does to state. A larger one is worse.
type Effect uint8

// The effects.
const (
	Nothing Effect = iota // it does not leave the program
	Read
	Keep // it may change state, and destroys nothing
	Unknown
	Create // it adds, and destroys nothing
	Change // it may also destroy
	Destroy
)

// EffectNamed returns the effect that a rule or a list of words is named for.
func EffectNamed(name string) (Effect, bool) {
	at := slices.Index([]string{"nothing", "read", "keep", "unknown", "create", "change", "destroy"}, name)
	return Effect(max(at, 0)), at >= 0
}

// Vocabulary is words.toml.
type Vocabulary struct {
	// Verbs and Nouns are keyed by effect. The nouns are verbs too, but only where a verb must stand.
	Verbs, Nouns map[string]Set
	// Incidental is keyed by the reason that a place with such a name gives.
	Incidental map[string]Set
	// Roles holds the other lists, which words.toml explains.
	Roles struct {
		Light, Client, Ready, Ensures, Settles, Described, Wraps, Remote, Sends, Setters, Things, Facts, Reports, Context, Protocol, Wrappers, Untyped, Builds, Makes, Finishes, Resource, Lookups Set
		Acts, Produces, Answers, Selectors, Pagers, Commands, Prepares, Abandons, Handles, Channels                                                                                                Set
		Messages, Containers, Adds, Removes, Copies, Tracks, Saves, Paths, Bounds, Session, Credential, Reporting, Tools, Guards, Clocks, Secrets, Amounts                                         Set
		Closes, Launches, Shapes, Derives, Procedures, Threads, Derived, Records, Supplies, Remembers, Switches, Rewrites, Prompted, Settings, Addresses, Payloads, Dials, Embedded, Settable      Set
	}
	// Programs is keyed by effect, or by how a program runs others. Commands is keyed by program, then by effect.
	Programs map[string]Set
	Commands map[string]map[string]Set
}

// Words returns the vocabulary.
var Words = sync.OnceValue(func() *Vocabulary {
	var vocabulary Vocabulary
	decode("words", &vocabulary)
	return &vocabulary
})

// Split returns the words of a name, in lower case. The caller must not change them.
func Split(name string) []string { return splits.of(name, split) }

func split(name string) (words []string) {
	for word := range phrase.Split(name) {
		words = append(words, strings.ToLower(string(word.Text)))
	}
	return slices.Clip(words)
}

var (
	splits     memo[[]string]
	judgements memo[judgement]
	purposes   memo[string]
)

type judgement struct {
	effect  Effect
	hasVerb bool
}

// HasAny reports whether one of a name's words is in the set.
func (s Set) HasAny(name string) bool {
	return slices.ContainsFunc(Split(name), func(word string) bool { return s[word] })
}

// Find returns the worst effect among the lists that hold a word.
func Find(lists map[string]Set, word string) (worst Effect, found bool) {
	for name, words := range lists {
		if effect, isEffect := EffectNamed(name); isEffect && words[word] {
			worst, found = max(worst, effect), true
		}
	}
	return worst, found
}

// Judge returns what the verb of a function, command or path says that it does, and whether it has a verb.
func (v *Vocabulary) Judge(name string) (Effect, bool) {
	judged := judgements.of(name, func(name string) (judged judgement) {
		judged.effect, judged.hasVerb = v.judge(name)
		return judged
	})
	return judged.effect, judged.hasVerb
}

func (v *Vocabulary) judge(name string) (Effect, bool) {
	words := Split(name)
	if len(words) == 0 {
		return Unknown, false
	}
	opening, opensAsNoun := Find(v.Nouns, words[0])
	for i, word := range words {
		effect, isVerb := Find(v.Verbs, word)
		if v.Roles.Facts[word] && !slices.ContainsFunc(words[i:], v.isVerb) {
			effect, isVerb = Read, true
		}
		switch {
		case !isVerb || effect == Nothing && i > 0:
			continue
		case opensAsNoun && opening > Read && effect <= Read && !v.Roles.Light[words[0]]:
			return Unknown, true // post_status writes, and order_status reads
		}
		// In task_complete_create, the first verb is part of what is created.
		if last, _ := Find(v.Verbs, words[len(words)-1]); i > 0 && effect == Read && last > Unknown {
			return Unknown, true
		}
		if next := slices.IndexFunc(words[i:], func(word string) bool { return word == "and" || word == "or" }); next > 0 {
			if also, has := v.Judge(strings.Join(words[i+next+1:], " ")); has {
				effect = max(effect, also)
			}
		}
		return effect, true
	}
	if opensAsNoun {
		return opening, true
	}
	return Unknown, false
}

// Purpose returns why what is kept in a place of that name is incidental, or "".
func (v *Vocabulary) Purpose(name string) string { return purposes.of(name, v.purpose) }

func (v *Vocabulary) purpose(name string) string {
	for _, purpose := range slices.Sorted(maps.Keys(v.Incidental)) {
		if v.Incidental[purpose].HasAny(name) {
			return purpose
		}
	}
	return ""
}

func (v *Vocabulary) isVerb(word string) bool {
	effect, _ := Find(v.Verbs, word)
	return effect != Nothing
}

// Opens reports whether the first of a name's words is in the set.
func (s Set) Opens(name string) bool {
	words := Split(name)
	return len(words) > 0 && s[words[0]]
}

// Ends reports whether the last of a name's words, numbers aside, is in the set.
func (s Set) Ends(name string) bool {
	words := Split(strings.TrimRight(name, "0123456789"))
	return len(words) > 0 && s[words[len(words)-1]]
}

package sparse

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Words splits a document as scikit-learn's CountVectorizer does: into runs of
// two or more letters, digits and underscores, in lower case.
func Words(document string) []string {
	return slices.DeleteFunc(runs(document), isOneCharacter)
}

// CharacterPairs is [Words] for text that has no spaces between its words. A run
// of Chinese or Japanese characters gives every two neighbours as a word.
func CharacterPairs(document string) (words []string) {
	for _, run := range runs(document) {
		for characters := []rune(run); len(characters) > 0; {
			unspaced, n := isUnspaced(characters[0]), 1
			for n < len(characters) && isUnspaced(characters[n]) == unspaced {
				n++
			}
			for i := 0; unspaced && i+2 <= n; i++ {
				words = append(words, string(characters[i:i+2]))
			}
			if !unspaced && n > 1 {
				words = append(words, string(characters[:n]))
			}
			characters = characters[n:]
		}
	}
	return words
}

func runs(document string) []string {
	return strings.FieldsFunc(lower(document), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && r != '_'
	})
}

var finalSigma = regexp.MustCompile(`(\pL)Σ(\PL|$)`)

// lower is strings.ToLower with the two special cases of Unicode that Python has.
func lower(text string) string {
	if strings.ContainsRune(text, 'Σ') {
		text = finalSigma.ReplaceAllString(text, "${1}ς${2}")
	}
	return strings.ToLower(strings.ReplaceAll(text, "İ", "i\u0307"))
}

func isOneCharacter(word string) bool {
	_, size := utf8.DecodeRuneInString(word)
	return size == len(word)
}

func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) || r == 'ー'
}

// EnglishStopWords returns words that say little about a document's topic:
// articles, pronouns, prepositions, conjunctions, auxiliaries and the like.
func EnglishStopWords() []string {
	return strings.Fields(`
		an the this that these those each every either neither some any no all both few many much more most other another such own same
		me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself she her hers herself
		it its itself they them their theirs themselves who whom whose which what when where why how
		about above across after against along among around as at before behind below between by down during for from in into
		of off on onto out over since through to toward towards under until up upon with within without
		and or but nor so yet if because although though unless while whether than
		am is are was were be been being have has had having do does did doing can could may might must shall should will would
		not also just only very too then there here now again ever still even
		ll re ve aren couldn didn doesn don hadn hasn haven isn shouldn wasn weren wouldn`)
}

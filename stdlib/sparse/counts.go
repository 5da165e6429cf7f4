package sparse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/eigenbook/eigenbook/internal/csr"
	"github.com/eigenbook/eigenbook/internal/intake"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/progress"
)

// CountOptions are the settings of [Counts].
type CountOptions struct {
	// StopWords are left out, such as those of [EnglishStopWords]. They are
	// matched after Split, which puts words in lower case.
	StopWords []string
	// MinDocuments leaves out the words that fewer documents have: min_df.
	MinDocuments int
	// MaxShare leaves out the words that are in a greater share of the
	// documents, such as 0.5: max_df.
	MaxShare float64
	// MaxWords keeps only so many of the most frequent words: max_features.
	MaxWords int
	// Vocabulary fixes the columns, in place of the four options above. For new
	// documents, pass the column names of the fitted ones.
	Vocabulary []string
	// Split returns a document's words. The default is [Words]; [CharacterPairs]
	// suits Chinese and Japanese.
	Split func(document string) []string
}

// Counts returns how often each word occurs in each document: documents × words.
// The columns are named by their words, in sorted order. The matrix is that of
// scikit-learn's CountVectorizer.
func Counts(documents []string, options *CountOptions) (*Matrix, error) {
	return CountsContext(context.Background(), documents, options)
}

// CountsContext is [Counts] under a context.
func CountsContext(ctx context.Context, documents []string, options *CountOptions) (_ *Matrix, err error) {
	defer intake.Named("sparse.Counts", &err)
	o := *cmp.Or(options, &CountOptions{})
	switch {
	case ctx == nil:
		return nil, intake.ErrNilContext
	case len(documents) == 0:
		return nil, errors.New("there are no documents")
	case o.MinDocuments < 0 || o.MaxWords < 0 || !(o.MaxShare >= 0 && o.MaxShare <= 1):
		return nil, fmt.Errorf("MinDocuments, MaxWords and MaxShare are %d, %d and %v; none may be negative, and MaxShare is at most 1", o.MinDocuments, o.MaxWords, o.MaxShare)
	case o.Split == nil:
		o.Split = Words
	}
	t, err := tallyWords(ctx, documents, o.Split)
	if err != nil {
		return nil, err
	}
	vocabulary := slices.Clone(o.Vocabulary)
	if vocabulary == nil {
		vocabulary = t.choose(o)
	}
	if len(vocabulary) == 0 {
		return nil, fmt.Errorf("none of the documents' %d words is left; a word has two or more letters or digits, and must pass the options", len(t.words))
	}
	return t.matrix(vocabulary)
}

// A tally counts the words, which are numbered as they first occur.
type tally struct {
	counts csr.Matrix[float64]
	words  []wordTally
	number map[string]int32
}

type wordTally struct {
	word             string
	documents, total int
	latest           int // its last entry in counts
}

func tallyWords(ctx context.Context, documents []string, split func(string) []string) (*tally, error) {
	t := &tally{counts: csr.Matrix[float64]{Start: []int{0}}, number: map[string]int32{}}
	for i, document := range documents {
		if err := progress.Report(ctx, "counting words", i, len(documents)); err != nil {
			return nil, err
		}
		if !utf8.ValidString(document) {
			return nil, fmt.Errorf("document %d is not UTF-8; decode it first, or drop the stray bytes with strings.ToValidUTF8", i)
		}
		for _, word := range split(document) {
			t.add(word)
		}
		t.counts.Start = append(t.counts.Start, len(t.counts.Index))
	}
	return t, progress.Report(ctx, "counting words", len(documents), len(documents))
}

// add counts a word in the document that is being read.
func (t *tally) add(word string) {
	number, known := t.number[word]
	if !known {
		word, number = strings.Clone(word), int32(len(t.words)) // not to keep the whole document
		t.number[word], t.words = number, append(t.words, wordTally{word: word, latest: -1})
	}
	w := &t.words[number]
	if w.latest < t.counts.Start[t.counts.Len()] {
		w.latest = len(t.counts.Index)
		w.documents++
		t.counts.Index, t.counts.Value = append(t.counts.Index, number), append(t.counts.Value, 0)
	}
	w.total++
	t.counts.Value[w.latest]++
}

// choose returns the words that the options keep, sorted.
func (t *tally) choose(o CountOptions) (vocabulary []string) {
	stop := map[string]bool{}
	for _, word := range o.StopWords {
		stop[word] = true
	}
	most := cmp.Or(o.MaxShare, 1) * float64(t.counts.Len())
	kept := slices.DeleteFunc(slices.Clone(t.words), func(w wordTally) bool {
		return stop[w.word] || w.documents < o.MinDocuments || float64(w.documents) > most
	})
	if o.MaxWords > 0 && o.MaxWords < len(kept) {
		slices.SortFunc(kept, func(a, b wordTally) int { return cmp.Or(b.total-a.total, cmp.Compare(a.word, b.word)) })
		kept = kept[:o.MaxWords]
	}
	for _, w := range kept {
		vocabulary = append(vocabulary, w.word)
	}
	slices.Sort(vocabulary)
	return vocabulary
}

// matrix turns the counts, in place, into those of the vocabulary.
func (t *tally) matrix(vocabulary []string) (*Matrix, error) {
	column, seen := slices.Repeat([]int32{-1}, len(t.words)), make(map[string]bool, len(vocabulary))
	for j, word := range vocabulary {
		if seen[word] {
			return nil, fmt.Errorf("the Vocabulary has %q twice; list each word once", word)
		}
		seen[word] = true
		if number, known := t.number[word]; known {
			column[number] = int32(j)
		}
	}
	m := &Matrix{data: linalg.Sparse{Matrix: t.counts, Cols: len(vocabulary)}, columns: vocabulary}
	for e, number := range m.data.Index {
		if m.data.Index[e] = column[number]; column[number] < 0 {
			m.data.Value[e] = 0 // which Tidy drops
		}
	}
	m.data.Tidy()
	return m, nil
}

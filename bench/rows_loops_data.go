package main

// dataLoops spend their time on maps, strings and growing slices.
var dataLoops = []loop{
	{name: "keys", title: "N updates of a map whose struct key holds a string", hot: 25_000_000, cool: 2_500_000, declared: `
type Key struct {
	name string
	year int
}`, body: `
names, counts := []string{"north", "south", "east", "west", "centre"}, map[Key]int{}
for i := range N {
	counts[Key{names[i%5], i % 1009}] += i & 3
}
fmt.Println(counts[Key{"east", 77}])`, python: `
def main(n):
    names, counts = ["north", "south", "east", "west", "centre"], {}
    for i in range(n):
        key = names[i % 5], i % 1009
        counts[key] = counts.get(key, 0) + (i & 3)
    print(counts["east", 77])
main(N)`},

	{name: "runes", title: "Counting vowels and words in 44,000 characters, N passes", hot: 2500, cool: 250, body: `
text, vowels, words := strings.Repeat("the quick brown fox jumps over the lazy dog ", 1000), 0, 0
for range N {
	for _, r := range text {
		if r == 'a' || r == 'e' || r == 'o' {
			vowels++
		} else if r == ' ' {
			words++
		}
	}
}
fmt.Println(vowels + 3*words)`, python: `
def main(passes):
    text, vowels, words = "the quick brown fox jumps over the lazy dog " * 1000, 0, 0
    for _ in range(passes):
        for r in text:
            if r == "a" or r == "e" or r == "o":
                vowels += 1
            elif r == " ":
                words += 1
    print(vowels + 3 * words)
main(N)`},

	{name: "strings", title: "Making, slicing and counting N strings", hot: 20_000_000, cool: 2_000_000, body: `
counts := map[string]int{}
for i := range N {
	label := "id" + strconv.Itoa(i%5000)
	if strings.HasSuffix(label, "7") {
		label = label[1:]
	}
	counts[label]++
}
fmt.Println(len(counts) + counts["d77"])`, python: `
def main(n):
    counts = {}
    for i in range(n):
        label = "id" + str(i % 5000)
        if label.endswith("7"):
            label = label[1:]
        counts[label] = counts.get(label, 0) + 1
    print(len(counts) + counts["d77"])
main(N)`},

	{name: "append", title: "Appending two thirds of 10,000 numbers, N times", hot: 10000, cool: 1000, body: `
total := 0
for range N {
	var kept []int
	for i := range 10000 {
		if i%3 != 0 {
			kept = append(kept, i*2)
		}
	}
	total += len(kept) + kept[100]
}
fmt.Println(total)`, python: `
def main(times):
    total = 0
    for _ in range(times):
        kept = []
        for i in range(10000):
            if i % 3 != 0:
                kept.append(i * 2)
        total += len(kept) + kept[100]
    print(total)
main(N)`},
}

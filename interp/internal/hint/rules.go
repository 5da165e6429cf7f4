package hint

// These hints are chosen by code that knows more than a message and a line.
const (
	Import        = "for the package, write: import %[1]q"
	HiddenPackage = "the variable %[1]s hides the package: rename it, or write import %[2]q first"
	OldType       = "%[1]s was made with an earlier definition of %[2]s: run the cell that makes it again"
	StillOpen     = "the %[1]s on line %[2]d is still open: close it with %[3]s"
	Print         = "Go's %[1]s is for debugging: it writes to standard error, and shows a slice or a matrix as an address. Use fmt.Println."
	Given         = "%[1]s was given %[2]s"
	GivenTo       = "%[1]s was called on %[2]s and given %[3]s"
	Matrix        = "a %[1]d×%[2]d matrix"
	Slice         = "a slice of length %[1]d"
	And           = "%[1]s and %[2]s"
)

// These serve several rules.
const (
	power         = "Go has no operator for powers: write math.Pow(x, y), or x*x for a square"
	element       = "read an element of a matrix with %[1]s.At(i, j), and change it with %[1]s.Set(i, j, v)"
	matrixMethods = "matrices have methods in place of operators: write var C mat.Dense, then C.Mul(A, B), C.MulElem(A, B), C.Add(A, B), C.Sub(A, B) or C.Scale(2, A)"
	doubleQuotes  = `text goes in double quotes: write "%[1]s"`
	pythonLibrary = "Go has no %[1]s: mat, stat, floats, frame, dimred and display do that work, and need no import"
	noTry         = "Go has no try: a function returns its error, as in v, err := f(), and you test it with if err != nil { … }"
	dense         = "write %[1]s.Dense for the *mat.Dense inside it"
	sprintf       = `to put values into text, write fmt.Sprintf("x is %v", x)`
	lastElement   = "indices are never negative: the last element is xs[len(xs)-1]"
	list          = `a list is a slice, written with its type and braces: []float64{1, 2, 3}, or []string{"a", "b"}`
	dims          = "for the shape, write rows, columns := %[1]s.Dims()"
	printLine     = "write fmt.Println(…)"
	forRange      = "write for %[1]s := range %[2]s { … }"
	twoSlices     = "write for i, x := range xs { … }, and reach a second slice as ys[i]"
	dictionary    = `a dictionary is a map, written with its types: map[string]int{"a": 1}`
	logic         = "write && for and, || for or, and ! for not"
	callIt        = "%[1]s is a function: call it, as in %[1]s()"
	quotedImport  = `an import names its package in quotes: import "%[1]s"`
	openingBrace  = "the { goes at the end of this line, not on the next"
)

// syntaxRules replace the parser's words, which often advise the wrong fix. In each table the first rule that matches wins.
var syntaxRules = []rule{
	// Characters
	{
		message: "expected (?:operand|statement)|illegal character", line: `^\s*[%!?]\pL`,
		hint: "a command such as %time or !ls must begin a line, outside any braces",
	},
	{
		line: "#",
		hint: "a comment begins with //, not with #",
	},
	{
		line: `([\x{3001}-\x{3011}\x{FF01}-\x{FF0F}\x{FF1A}-\x{FF20}\x{FF3B}-\x{FF40}\x{FF5B}-\x{FF5E}“”‘’])`,
		hint: "Go needs the half-width (English) form of %[1]s",
	},
	{
		message: `U\+3000`,
		hint:    "this is a full-width space: Go needs the half-width (English) one",
	},
	{
		line: `"""|'''`,
		hint: "text of several lines goes between `backquotes`, and a long comment between /* and */",
	},

	// Statements
	{line: `^\s*(?:import|from)\s+(numpy|pandas|matplotlib|sklearn|scipy|seaborn)\b`, hint: pythonLibrary},
	{line: `^\s*import\s+([\w/]+)[\w., ]*$`, hint: quotedImport},
	{line: `^\s*from\s+(\w+)\S*\s+import\b`, hint: quotedImport},
	{
		line: `STARTdef\s+(NAME)\s*\(`,
		hint: "declare a function with func, and give the types of its parameters and result: func %[1]s(x float64) float64 { … }",
	},
	{
		line: `STARTclass\s+(NAME)\s*[:({]`,
		hint: "Go has no classes: write type %[1]s struct { … }, and each method as func (x *%[1]s) Name() { … }",
	},
	{
		line: `[\[({][^;{]*[^\s;{]\s+for\s.*\sin\s`,
		hint: "Go has no comprehensions: write a loop, and add to a slice with ys = append(ys, y)",
	},
	{line: `STARTfor\s+(NAME)\s+in\s+range\(\s*(OPERAND)\s*\)`, hint: forRange},
	{
		line: `STARTfor\s+(NAME)\s*(?:in|:?=)\s*range\s*\(\s*(OPERAND)\s*,\s*(OPERAND(?:\s*[-+]\s*OPERAND)?)\s*\)`,
		hint: "write for %[1]s := %[2]s; %[1]s < %[3]s; %[1]s++ { … }",
	},
	{
		line: `\brange\s*\([^)]*,|(?:\sin\s|^|\()\s*range\s*\(`,
		hint: "to count, write a loop: for i := range n { … }, or for i := start; i < stop; i++ { … }",
	},
	{line: `STARTfor\s+(NAME\s*,\s*NAME)\s+in\s+(?:enumerate\()?([\pL\pN_.]+?)(?:\.items\(\)|\))`, hint: forRange},
	{
		line: `STARTfor\s+(NAME)\s+in\s+(OPERAND)`,
		hint: "write for _, %[1]s := range %[2]s { … }",
	},
	{line: `STARTfor\s[^:=;{]*[\pL\pN_)]\s+in\s+[^\s:=]`, hint: twoSlices},
	{
		line: `STARTwhile\b\s*(?:True|true)?([^:{]*)`,
		hint: "Go has no while: write for %[1]s { … }",
	},
	{
		line: `STARTelif\b([^:{]*)`,
		hint: "write } else if %[1]s { … }",
	},
	{line: `START(?:(?:try|except|finally|catch)\s*(?:\{|:\s*$)|except\s+NAME)`, hint: noTry},
	{
		line: `START(?:raise|throw|assert)\s+\S`,
		hint: `to fail, write panic("reason"), or return errors.New("reason") from a function`,
	},
	{
		line: `STARTwith\s.*\sas\s`,
		hint: "Go has no with: write f, err := os.Open(path), and then defer f.Close()",
	},
	{
		line: `STARTdel\s+NAME`,
		hint: "remove an entry of a map with delete(m, key)",
	},
	{line: `STARTprint\s+[^\s(=:]`, hint: printLine},
	{
		line: `^\s*(?:\}\s*)?((?:if|for|else|func|switch)\b(?:[^:{\[]|:=|\[[^]]*\])*):(?:[^=]|$)`,
		hint: "a block goes in braces, with no colon: write %[1]s { … }",
	},
	{
		message: "found 'else'", line: `^\s*else\b`,
		hint: "else goes on the line of the } before it: write } else {",
	},
	{message: `unexpected newline, expect\w+ \{|expected .\{., found newline|unexpected semicolon or newline before \{`, line: `^\s*(?:\}\s*else\s+)?(?:if|for|switch)\b[^{]*$`, hint: openingBrace},
	{
		line: `^\s*(int|float64|string|bool)\s+(NAME)\s*[=;]`,
		hint: "the type comes after the name: write var %[2]s %[1]s, or %[2]s := …",
	},
	{
		message: "expected boolean expression, found assignment", line: `\bif\s[^;{]*[^=!<>:;{]=[^=;][^;]*$`,
		hint: "compare with ==, since = assigns",
	},
	{
		line: `STARTfor\s+NAME(?:\s*,\s*NAME)?\s+range\b`,
		hint: "a loop over values begins with :=, as in for i := range n { … }",
	},
	{
		line: `STARTfor\s*\([^)]*;`,
		hint: "a for loop has no parentheses: write for i := 0; i < n; i++ { … }",
	},

	// Expressions
	{
		line: `\blambda\b[^:=]*:[^=]`,
		hint: "write a function without a name as func(x float64) float64 { return … }",
	},
	{line: `(?:^|[^\pL\pN_"'])f["']`, hint: sprintf},
	{message: "rune literal", line: "'([^']{2,}|)'", hint: doubleQuotes},
	{
		line: `[\pL\pN_]\((?:[^{};]*,)?\s*NAME\s*=[^=]`,
		hint: "Go has no keyword arguments: give the values in order, and put settings in an options struct, as in &dimred.PCAOptions{Standardize: true}",
	},
	{
		line: `([\pL_][\pL\pN_.]*)\[(?:[^][,(]*:[^][,(]*,|[^][,(]*,[^][(]*:)[^][]*\]`,
		hint: "take a column of a matrix with mat.Col(nil, j, %[1]s), a row with mat.Row(nil, i, %[1]s), and a block with %[1]s.Slice(i0, i1, j0, j1)",
	},
	{message: `expected type|expected '\]'`, line: `([\pL_][\pL\pN_.]*)\[[^][,(]+,[^][]+\]`, hint: element},
	{
		line: `\[[^][]*::`,
		hint: "a slice expression has no step: write a loop, or reverse a slice with slices.Reverse(xs)",
	},
	{line: `(?:^|[=(,:]|\breturn|\brange)\s*(?:\[[^][]*,|\[\s*\[|\[[^][]*\]\s*(?:$|[),;]))`, hint: list},
	{message: "expected operand, found '{'", at: `^\{\s*(?:\}|$|[^,}]*:)`, hint: dictionary},
	{message: "expected operand, found '{'", line: `[=(,]\s*\{`, hint: list},
	{line: "@", hint: matrixMethods},
	{
		line: `\?.*:|[^\s;{}]\s+if\s[^{]*\selse\s`,
		hint: "Go has no conditional expression: give the variable its value in an if … { … } else { … }",
	},
	{
		message: "found (?:in|not)$|missing .,.", at: `^(?:not\s+)?in\s`,
		hint: "to search a slice, write slices.Contains(xs, x); for a map, _, ok := m[key]; for text, strings.Contains(s, part)",
	},
	{line: `[\pL\pN_)\]"]\s+(?:and|or)\s+[^\s=:]|(?:^|[\s(])not\s+[\pL(]`, hint: logic},
	{
		at:   `^is\s`,
		hint: "compare with == or !=; nothing is written nil",
	},
	{
		line: `(?:^|[\s(])type\([^)]*\)\s*(?:$|\))`,
		hint: `to see a type, write fmt.Printf("%T\n", x)`,
	},
	{line: `\*\*=`, hint: power},
	{
		message: `expected '\)', found ','`, line: `(?:^|=|\breturn)\s*\([^()]*,`,
		hint: "Go has no tuples: write a, b := 1, 2, or use a slice or a struct",
	},
	{
		message: "expected 1 expression",
		hint:    "to show several values, write fmt.Println(a, b)",
	},
	{
		message: "missing ',' before newline in composite literal",
		hint:    "when a list goes on over several lines, each line ends with a comma, even the last",
	},
}

// typeRules follow the compiler's words.
var typeRules = []rule{
	// Names
	{
		message: "^undefined: NAME$", line: `(?:START|\b(?:for|if)\s+)(NAME(?:\s*,\s*NAME)*)\s*=(?:[^=]|$)`, at: `^NAME(?:\s*,\s*NAME)*\s*=(?:[^=]|$)`,
		hint: "to make a new variable, write := in place of =, as in %[1]s := …",
	},
	{
		message: "^undefined: (NAME)$", at: `^NAME\s*(?:[-+*/]=|\+\+|--)`,
		hint: "give %[1]s a first value before you change it, as in %[1]s := 0.0",
	},
	{
		message: "^undefined: NAME$", line: `\bfunc\s*(?:NAME)?\(\s*(?:(?:int|float64|float|double|string|bool)\s+)?NAME(?:\s*,\s*(?:(?:int|float64|float|double|string|bool)\s+)?NAME)*\s*\)`, at: `^[\pL\pN_, ]*\)[^{()]*\{`,
		hint: "each parameter needs a type after its name, as in func f(x float64, n int)",
	},
	{
		message: "^undefined: (?:True|False|TRUE|FALSE)$",
		hint:    "write true and false in lower case",
	},
	{
		message: "^undefined: (?:None|null|NULL|NA|NaN|nan)$",
		hint:    "write nil, or math.NaN() for a missing number",
	},
	{message: "^undefined: (np|pd|plt|sns|numpy|pandas|sklearn|scipy)$", hint: pythonLibrary},
	{
		message: "^undefined: (?:float|double)$",
		hint:    "the type of a number with a fraction is float64; to read one from text, write strconv.ParseFloat(s, 64)",
	},
	{
		message: "^undefined: (?:str)$",
		hint:    "the type of text is string; to turn a value into text, write fmt.Sprint(x)",
	},
	{
		message: "^undefined: (?:sum)$", at: `^sum\(`,
		hint: "write floats.Sum(xs) for a slice, or mat.Sum(X) for a matrix",
	},
	{
		message: "^undefined: (?:mean|std)$", at: `^\w+\(`,
		hint: "write stat.Mean(xs, nil) or stat.StdDev(xs, nil)",
	},
	{
		message: "^undefined: (?:abs|sqrt|round|pow|exp|log|sin|cos)$", at: `^\w+\(`,
		hint: "these are in package math, with a capital: math.Abs, math.Sqrt, math.Round, math.Pow, math.Exp, math.Log, math.Sin, math.Cos",
	},
	{
		message: "^undefined: (?:sorted|reversed)$", at: `^\w+\(`,
		hint: `import "slices", and write slices.Sort(xs) or slices.Reverse(xs)`,
	},
	{message: "^undefined: (?:enumerate|zip)$", at: `^\w+\(`, hint: twoSlices},
	{message: "^undefined: (?:list)$", at: `^list\(`, hint: list},
	{message: "^undefined: (?:dict|set)$", at: `^\w+\(`, hint: dictionary},
	{
		message: "^undefined: (?:input)$", at: `^input\(`,
		hint: "to ask for a value, write var n int, and then fmt.Scan(&n)",
	},
	{message: "^undefined: (?:Println|Print|printf|Printf|console)$", at: `^\w+[(.]`, hint: printLine},
	{
		message: "^undefined: (?:pass)$",
		hint:    "a block may be empty in Go: leave out pass",
	},
	{
		message: "^undefined: (?:self|this)$",
		hint:    "a method names its receiver before its own name, as in func (p *Point) Move(dx float64)",
	},
	{
		message: "^undefined: (?:help)$", at: `^help\(`,
		hint: "for help, put ? before a name, as in ?dimred.PCA",
	},
	{message: "^undefined: (?:not)$", hint: logic},
	{message: "^label (?:try|except|finally) ", hint: noTry},
	{
		message: "^label ", line: `^\s*(NAME)\s*:\s*(NAME)\s*=[^=]`,
		hint: "write var %[1]s %[2]s = …, or %[1]s := …",
	},

	// Matrices, tables and slices
	{message: `^(\S+)\.(?:shape|Shape|size|ndim|Rows|Cols) undefined \(type (?:MATRIX|\*frame\.Frame) `, hint: dims},
	{message: `^invalid argument: (\S+) \(.* (?:MATRIX|\*frame\.Frame)\) for built-in len`, hint: dims},
	{
		message: `^(\S+)\.(?:shape|size|length|len|Len|Length) undefined \(type (?:\[|map\[|string)`,
		hint:    "for the length, write len(%[1]s)",
	},
	{
		message: `^(\S+)\.(?:[aA]ppend|push|extend) undefined \(type \[`,
		hint:    "write %[1]s = append(%[1]s, x)",
	},
	{
		message: `^append\(([^,]+),.* is not used`,
		hint:    "append returns the longer slice: write %[1]s = append(%[1]s, …)",
	},
	{
		message: `^(\S+)\.\w+ undefined \(type \[\](?:float64|int) `,
		hint:    "a slice has no methods: write floats.Sum(%[1]s), stat.Mean(%[1]s, nil), slices.Max(%[1]s), slices.Sort(%[1]s) and so on",
	},
	{
		message: `^(\S+)\.\w+ undefined \(type map\[`,
		hint:    "a map has no methods: write for key, value := range %[1]s { … }, or value, ok := %[1]s[key]",
	},
	{
		message: `undefined \(type (?:untyped )?string `,
		hint:    `text has no methods: import "strings", and write strings.ToUpper(s), strings.Split(s, ","), strings.Join(parts, " ") and so on; fmt.Sprintf formats`,
	},
	{
		message: `^(\S+)\.(?i:mean|sum|max|min|std) undefined \(type MATRIX `,
		hint:    "write mat.Sum(%[1]s), mat.Max(%[1]s) or mat.Min(%[1]s), or for a column stat.Mean(mat.Col(nil, j, %[1]s), nil)",
	},
	{message: `\.dot undefined \(type MATRIX |^invalid operation: (?:operator [-+*/] not defined on .*|.* \(mismatched types (?:.* and )?)MATRIX[ )]`, hint: matrixMethods},
	{message: `^(\S+)\.\w+ undefined \(type func\(\)`, hint: callIt},
	{message: `^cannot use (\S+) \(value of type func\(\) [^)]*\) as [^f]`, hint: callIt},
	{message: `cannot (?:index|slice) (\S+) \(.* MATRIX\)`, hint: element},
	{message: "more than one index", line: `([\pL_][\pL\pN_.]*)\[[^][,(]+,[^][]+\]`, hint: element},
	{
		message: `cannot (?:index|slice) (\S+) \(.* \*frame\.Frame\)`,
		hint:    `take a column with %[1]s.Numbers("name") or %[1]s.Text("name"), and several with %[1]s.Select("a", "b")`,
	},
	{
		message: `^(\S+)\.[cC]olumns undefined \((?:type \*frame\.Frame |cannot refer to unexported)`,
		hint:    "for the names of the columns, write %[1]s.ColumnNames()",
	},
	{message: `^cannot use (\S+) \(.* \*(?:labeled|datasets)\.Matrix\) as \*mat\.Dense `, hint: dense},
	{message: `^cannot convert (\S+) \(.* \*(?:labeled|datasets)\.Matrix\) to type \*mat\.Dense`, hint: dense},
	{message: `^invalid operation: (\S+) \(.* \*(?:labeled|datasets)\.Matrix\) is not an interface`, hint: dense},
	{
		message: `^cannot use (.+) \(.* mat\.Matrix\) as \*mat\.Dense `,
		hint:    "write mat.DenseCopyOf(%[1]s) to get a *mat.Dense",
	},
	{
		message: `^cannot use (\S+) \(variable of (?:struct )?type mat\.\w*Dense\) as`,
		hint:    "a matrix is passed by its address: write &%[1]s",
	},
	{
		message: `^cannot use (\S+) \(.* \*frame\.Frame\) as MATRIX `,
		hint:    "take the numbers out of the table first: X, err := %[1]s.Matrix()",
	},
	{
		message: `^cannot use (\S+) \(.* \*datasets\.Set\) as MATRIX `,
		hint:    "the matrix of a data set is %[1]s.X",
	},
	{
		message: `^cannot use .* (?:\[\])+float64\) as MATRIX `,
		hint:    "make a matrix with mat.NewDense(rows, columns, values), from one []float64 that lists it row by row",
	},
	{message: `^invalid argument: index -\d+ .*must not be negative`, hint: lastElement},
	{
		message: `^invalid operation: (?:operator [-+*/] not defined on .* type |.* \(mismatched types (?:.* and )?)\[\](?:float64|int)[ )]`,
		hint:    "a slice has no arithmetic: write a loop, or use floats.Add(xs, ys), floats.Scale(2, xs) and their kin; append(xs, ys...) joins two",
	},
	{
		message: `^invalid argument: (\S+) \(.* \[\]\w+\) cannot be ordered`,
		hint:    "for the largest of a slice, write slices.Max(%[1]s), and for the smallest slices.Min(%[1]s)",
	},

	// Numbers and text
	{message: "cannot indirect", line: `[\pL\pN_)\]]\s*\*\*`, hint: power},
	{message: `operator \^ not defined`, hint: power},
	{message: `^cannot (?:use|convert) '(.)' \(untyped rune constant.* string`, hint: doubleQuotes},
	{
		message: "mismatched types .*untyped rune", line: "'",
		hint: "text goes in double quotes; single quotes make a number, the code of one character",
	},
	{
		message: "[<>]=? .* [<>]=? .*mismatched types untyped bool",
		hint:    "compare two at a time: write a < x && x < b",
	},
	{
		message: ` \* .*mismatched types (?:untyped )?string and (?:untyped )?int`,
		hint:    "to repeat text, write strings.Repeat(s, n)",
	},
	{message: ` [+%] .*mismatched types (?:(?:untyped )?string and|.* and (?:untyped )?string\))|operator % not defined on "`, hint: sprintf},
	{
		message: `^cannot convert .*string(?: constant)?\) to type (?:int|float64)`,
		hint:    `to read a number from text, import "strconv" and write strconv.Atoi(s) or strconv.ParseFloat(s, 64)`,
	},
	{
		message: "operator % not defined on .*float",
		hint:    "for the remainder of fractions, write math.Mod(x, y)",
	},
	{
		message: `mismatched types (?:int and float64|float64 and int)|type int\) as float64 |type float64\) as int |untyped float constant.*truncated|float64\) must be integer`,
		hint:    "Go does not mix whole numbers and fractions: convert with float64(n) or int(x)",
	},
	{
		message: "^non-boolean condition",
		hint:    "a condition must be true or false: compare, as in n != 0 or len(xs) > 0",
	},

	// Calls
	{message: "^missing function body", hint: openingBrace},
	{
		message: `(?s)^too many return values.*want \(\)`,
		hint:    "give the result's type after the parameters, as in func f(x float64) float64",
	},
	{
		message: `^assignment mismatch: 1 variable but (\S+) returns 2 values`,
		hint:    "take each result, as in value, err := %[1]s(…)",
	},
	{
		message: `^multiple-value .*error\)\) in single-value context`,
		hint:    "take the results first, as in value, err := …, and then use the value",
	},
	{
		message: `(?s)^not enough arguments.*want \(.*\*\w+\.\w*Options\)$`,
		hint:    "Go has no default arguments: pass nil for the default options",
	},
	{
		message: `(?s)^not enough arguments in call to stat\..*\[\]float64\)$`,
		hint:    "Go has no default arguments: pass nil for equal weights",
	},
	{
		message: " is not used$",
		hint:    "only the last expression of a cell is shown: write fmt.Println(…) to show this one",
	},
}

// panicRules follow the runtime's words.
var panicRules = []rule{
	{
		message: `is \*labeled\.Matrix, not \*mat\.Dense`,
		hint:    "for the *mat.Dense inside it, write .(*labeled.Matrix).Dense, or copy any matrix with mat.DenseCopyOf",
	},
	{message: `index out of range \[-1\]`, hint: lastElement},
	{
		message: "assignment to entry in nil map",
		hint:    "make the map before you fill it, as in m := map[string]int{}",
	},
}

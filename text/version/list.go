package version

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"errlore/text/ascii"
)

var listSyntax = sync.OnceValue(func() (s struct{ separator, later, earlier, between, item *regexp.Regexp }) {
	const (
		number  = `v?(\d[\w.+*~-]*?|[a-z]\d{3,}[a-z]?)`
		product = `(?:([\pL][\pL\d +#._-]*?)(?:[ /@-]|==?)?)??`
		bound   = ` ?(?:\bversions? )?(<=|>=|<|>|≤|≥|before |up to |until |since |from |after )? ?`
	)
	s.separator = regexp.MustCompile(`[,;&\n]| and | or `)
	s.later = regexp.MustCompile(` (?:and|or) (?:later|newer|above|higher|up)\b| onwards?\b`)
	s.earlier = regexp.MustCompile(` (?:and|or) (?:earlier|older|below|lower|before)\b`)
	s.between = regexp.MustCompile(`between (\S+) and `)
	s.item = regexp.MustCompile(`^` + product + bound + `\b` + number + `(?:(?: (?:to|through|-) | ?(?:–|—|\.\.) ?)` + number + `)?(\+|≤)?\.?$`)
	return s
})

var conditions = ascii.WordsOf(`not no except all any every only older newer earlier later after before above below`)

// ReadList reads versions as a person types them into a form: "Open MPI v4.1.2 to 4.1.4 and 5.0.x; ucx 1.12".
// A number with no product is of the one before it, and at the start has none. The error is for that person.
func ReadList(typed string, role Role) (versions []Version, err error) {
	syntax := listSyntax()
	typed = strings.ToLower(ascii.Squeeze(typed))
	typed = syntax.earlier.ReplaceAllString(syntax.later.ReplaceAllString(typed, "+"), "≤")
	product := ""
	for _, item := range syntax.separator.Split(syntax.between.ReplaceAllString(typed, "$1 to "), -1) {
		if item = strings.TrimSpace(item); item == "" {
			continue
		}
		parts := syntax.item.FindStringSubmatch(item)
		if parts == nil || !isPlainProduct(parts[1]) {
			return nil, fmt.Errorf("“%s” is not a version; write it as in “openmpi 4.1.2”, “4.1.x” or “4.1.2 to 4.1.4”", item)
		}
		span, err := spanOf(strings.TrimSpace(parts[2]+parts[5]), parts[3], parts[4], role)
		if err != nil {
			return nil, fmt.Errorf("“%s” %w", item, err)
		}
		product = cmp.Or(Product(parts[1]), product)
		versions = append(versions, Version{Product: product, Version: span, Role: role})
	}
	return versions, nil
}

// isPlainProduct refuses a name that has swallowed a version or a condition, as "not" and "mpich 3.2 with" have.
func isPlainProduct(name string) bool {
	for word := range strings.FieldsSeq(name) {
		if containsVersion(word) || introducers.Has(word) || conditions.Has(word) {
			return IsKnownProduct(name)
		}
	}
	return true
}

func spanOf(bound, first, last string, role Role) (string, error) {
	if from, to, ok := strings.Cut(first, "-"); ok && last == "" && areEnds(from, to) {
		first, last = from, to
	}
	first, last = strings.ReplaceAll(first, "*", "x"), strings.ReplaceAll(last, "*", "x")
	isStart := bound == "+" || bound == ">=" || bound == "≥" || bound == "since" || bound == "from"
	opensRange := bound == "" || bound == "from"
	switch {
	case last != "" && opensRange:
		if against(strings.TrimSuffix(first, wildcard), upTo+last) > 0 {
			return "", errors.New("runs backwards; write the older version first")
		}
		return first + through + last, nil
	case last != "":
	case bound == "", isStart && role == FixedIn: // a fix stays in later releases
		return first, nil
	case isStart:
		return first + orLater, nil
	case role == FixedIn:
		return "", errors.New("does not say which release has the fix; name the first that does")
	case bound == "<" || bound == "before":
		return before + first, nil
	case bound == "<=" || bound == "≤" || bound == "up to" || bound == "until":
		return upTo + first, nil
	}
	return "", errors.New("is unclear; name the first version, as in “4.1.2 or later” or “4.1.2 to 4.1.4”")
}

// areEnds tells "4.1.2-4.1.4" from one version with a build number, such as "5.8-1.0.1.1" or "2.4-3.1.5".
func areEnds(from, to string) bool {
	dots := strings.Count(from, ".")
	first, _, _ := ascii.Number(from)
	last, _, _ := ascii.Number(to)
	alike := dots > 0 && dots == strings.Count(to, ".") && !strings.Contains(to, "-")
	return alike && last-first <= 1 && Compare(from, to) < 0
}

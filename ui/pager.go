package ui

import "strconv"

// maxPage keeps a page's offset from overflowing.
const maxPage = 1 << 20

// pager leads through a list that has several pages.
type pager struct {
	// Pages is 0 when it is not known.
	Number, Pages int
	// Previous and Next are paths, empty at the ends.
	Previous, Next string
}

func pageNumber(value string) int {
	number, _ := strconv.Atoi(value) // anything else is the first page
	return min(max(number, 1), maxPage)
}

// page is the number of the page that was asked for.
func (v *visit) page() int { return pageNumber(v.query("page")) }

func pagesFor(items, size int) int { return max(1, (items+size-1)/size) }

func pagePath(path string, number int) string {
	if number == 1 {
		return withParameter(path, "page", "")
	}
	return withParameter(path, "page", strconv.Itoa(number))
}

func newPager(path string, number, pages int, more bool) pager {
	p := pager{Number: number, Pages: pages}
	if number > 1 {
		p.Previous = pagePath(path, number-1)
	}
	if more || number < pages {
		p.Next = pagePath(path, number+1)
	}
	return p
}

// listPage is one page of a list.
type listPage[T any] struct {
	Items []T
	Pager pager
}

// pageAmong returns a page of a whole list, or the last page if there are fewer.
func pageAmong[T any](items []T, path string, number, size int) listPage[T] {
	pages := pagesFor(len(items), size)
	number = min(number, pages)
	return listPage[T]{pageOf(items, number, size), newPager(path, number, pages, false)}
}

// first returns up to some of the items.
func first[T any](items []T, most int) []T { return items[:min(most, len(items))] }

// pageOf returns the items on a page.
func pageOf[T any](items []T, number, size int) []T {
	return first(items[min((number-1)*size, len(items)):], size)
}

// fetchPage reads the asked page of a list whose length is not known.
func fetchPage[T any](v *visit, path string, size int, fetch func(offset, limit int) ([]T, error)) (listPage[T], error) {
	number := v.page()
	items, err := fetch((number-1)*size, size+1)
	// A page that has just been emptied gives way to the one before, and any further to the first.
	for _, earlier := range []int{number - 1, 1} {
		if err == nil && len(items) == 0 && number > 1 {
			number = earlier
			items, err = fetch((number-1)*size, size+1)
		}
	}
	return listPage[T]{first(items, size), newPager(path, number, 0, len(items) > size)}, err
}

package main

import (
	"context"
	"errors"
	"math"
	"slices"

	"errlore/bench/fit"
	"errlore/bench/fixes"
	"errlore/internal/linear"
	"errlore/search"
)

const remedyPenalty, confidencePenalty = 10, 1

// answerModels holds a model that was fitted without each fold, and last the one fitted on everything.
type answerModels [fixes.Folds + 1]*search.Model

// fitAnswers writes the weights that rank remedies, and says how they do on communities that they have not seen.
func fitAnswers(ctx context.Context, data dirs, _ []string) error {
	return withAnswerBeds(ctx, data, func(beds []*answerBed) error {
		models, err := crossFit(ctx, beds)
		if err != nil {
			return err
		}
		whole := models[fixes.Folds]
		files := map[string]string{"remedies.tsv": whole.Remedies.String(), "confidence.tsv": whole.Confidence.String()}
		return errors.Join(writeFiles("search", files), reportAnswers(ctx, beds, models))
	})
}

// crossFit fits the ranking of remedies, and then the confidence on what that ranking chooses in communities that it has not seen.
func crossFit(ctx context.Context, beds []*answerBed) (models answerModels, err error) {
	threads := search.BuiltIn().Threads
	for fold := range models {
		models[fold] = search.NewModel(threads, nil, nil)
	}
	remedies, err := fitUsable(ctx, beds, models, remedyPenalty, addOffers)
	if err != nil {
		return models, err
	}
	for fold := range models {
		models[fold] = search.NewModel(threads, remedies[fold], nil)
	}
	confidence, err := fitUsable(ctx, beds, models, confidencePenalty, addChoices)
	for fold := range models {
		models[fold] = search.NewModel(threads, remedies[fold], confidence[fold])
	}
	return models, err
}

type addExamples func(*fit.Regression, *laterError, search.Observation)

// addOffers keeps the few errors that have many usable remedies from deciding the weights.
func addOffers(r *fit.Regression, e *laterError, seen search.Observation) {
	usable := slices.DeleteFunc(slices.Clone(seen.Offers), func(o search.Observed) bool { return !e.usable(o.Excerpt) })
	for _, offer := range seen.Offers {
		if e.usable(offer.Excerpt) {
			r.AddYesNo(offer.Terms, true, math.Pow(2/float64(len(usable)), 0.7))
		} else {
			r.AddYesNo(offer.Terms, false, 1)
		}
	}
}

func addChoices(r *fit.Regression, e *laterError, seen search.Observation) {
	for _, choice := range seen.Choices {
		r.AddYesNo(choice.Terms, e.usable(choice.Excerpt), 1)
	}
}

// fitUsable fits, without each fold in turn, whether some of the remedies that a search sees are usable.
func fitUsable(ctx context.Context, beds []*answerBed, models answerModels, penalty float64, add addExamples) (weights [fixes.Folds + 1]linear.Weights, _ error) {
	var regressions [len(models)]fit.Regression
	for _, bed := range beds {
		for _, e := range bed.cases {
			for _, text := range []string{e.Paste, e.Question} {
				seen, err := bed.observe(ctx, models[bed.fold], text)
				if err != nil {
					return weights, err
				}
				for fold := range regressions {
					if fold != bed.fold {
						add(&regressions[fold], &e, seen)
					}
				}
			}
		}
	}
	fit.Each(len(weights), func(fold int) {
		regressions[fold].Penalty = fit.Evenly(penalty)
		weights[fold] = regressions[fold].Solve()
	})
	return weights, nil
}

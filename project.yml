title: Shelftag
description: >
  Product titles, offers and reviews to clean records. Settings go after the project's folder:
  `spacy project run all . --vars.data DATA --vars.lang tr`. See docs/workflows.md.

vars:
  data: assets/toy
  lang: en
  name: titles-${vars.lang}
  work: corpus/${vars.name}
  meta: assets/${vars.name}-meta.json
  seed: 0
  transformer: FacebookAI/xlm-roberta-base
  rate_factor: 0.08
  teacher_steps: 640
  taught_texts: 55000
  offers: ${vars.data}/spans/offers-en
  public_set: oa-mine
  github: https://raw.githubusercontent.com

directories: [corpus, corpus/wheels]

# `shelftag convert` checks `size` (bytes), `checksum` (MD5) and `rows_checksum` (MD5 of the sorted rows).
assets:
  - dest: assets/public/oa-mine/train.jsonl
    url: ${vars.github}/wbsg-uni-mannheim/ExtractGPT/922fdaebccb985f91b96ae3495969fdd57af0b29/data/processed_datasets/oa-mine/train.jsonl
    size: 437648
    rows_checksum: 8a7250ae92ed83980f9bb58ca3fa54a8
    description: OA-Mine, Amazon titles with attribute values. Zhang et al. (2022); subset by Brinkmann, Shraga and Bizer. Apache-2.0.
  - dest: assets/public/wdc-pave/train.jsonl
    url: ${vars.github}/wbsg-uni-mannheim/wdc-pave/5546254c0dc7649c4eb0ef11671ecefb9070ecd0/data/processed_datasets/old_structure/wdc/train_1.0.jsonl
    description: WDC-PAVE, offers with attribute values. Brinkmann, Baumann and Bizer, University of Mannheim. No licence stated.
  - dest: assets/public/wnut17/train.conll
    url: ${vars.github}/leondz/emerging_entities_17/e52a2d2a71ac1a051ca2d532eef28653c5c02603/wnut17train.conll
    description: WNUT 2017, rare entities in social media. Derczynski, Nichols, van Erp and Limsopatham. CC BY 4.0.
  - dest: assets/public/wnut17/dev.conll
    url: ${vars.github}/leondz/emerging_entities_17/e52a2d2a71ac1a051ca2d532eef28653c5c02603/emerging.dev.conll
    checksum: 29ad3845ac26a060fa3eecce3eb6c0fb
    description: WNUT 2017's dev set.

workflows:
  matching: [train-matching]
  public: [convert, train-public]
  study-titles: [run-study-titles]
  study-malayalam: [run-study-malayalam]
  malayalam: [train-malayalam, wheel-malayalam]
  reviews: [train-reviews, wheel-reviews]
  study-reviews: [run-study-reviews]
  offers: [corpus-offers, train-offers, wheel-offers]
  offers-ensemble: [corpus-offers, train-offers-ensemble, wheel-offers-ensemble]
  study-offers: [run-study-offers]
  titles: [corpus, vectors, train, teacher, lessons, distil]
  all: [corpus, vectors, train, evaluate, wheel]

commands:
  - name: package
    help: Build the library's sdist and wheel, and a wheel of each shipped pipeline and of the rule tagger.
    script:
      - python -m build --no-isolation --outdir corpus/wheels
      - shelftag package --shipped --licence LICENSE -o corpus/wheels

  - name: convert
    help: Check the public sets that `spacy project assets` fetched, and make a data folder of them.
    script:
      - shelftag convert . -o corpus/public

  - name: train-public
    help: Train on one of the public sets, starting from the shipped weights.
    script:
      - >-
        shelftag train corpus/public/spans/${vars.public_set}/train.jsonl --seed ${vars.seed}
        --dev corpus/public/spans/${vars.public_set}/dev.jsonl -o corpus/public/pipelines/${vars.public_set}

  - name: run-study-titles
    help: Compare embeddings and networks on Turkish titles. It resumes where it stopped.
    script:
      - shelftag study configs/studies/titles.yml --data "${vars.data}" -o corpus/studies/titles

  - name: run-study-malayalam
    help: Compare the window tagger's features and sizes on Malayalam. It resumes where it stopped.
    script:
      - shelftag study configs/studies/malayalam.yml --data "${vars.data}" -o corpus/studies/malayalam

  - name: train-malayalam
    help: Train the Malayalam pipeline, with its vectors and parts of speech.
    script:
      - >-
        shelftag train "${vars.data}/spans/wikiann-ml/train.jsonl" --dev "${vars.data}/spans/wikiann-ml/dev.jsonl"
        --unlabelled "${vars.data}/unlabelled/text-ml.jsonl.gz" --pos "${vars.data}/pos/malayalam-bis.jsonl.gz"
        --lang ml --seed ${vars.seed} --meta assets/malayalam-meta.json -o corpus/names-ml
    deps: ["${vars.data}", configs/bilstm_crf.cfg, assets/malayalam-meta.json, components/shelftag]
    outputs: [corpus/names-ml]

  - name: wheel-malayalam
    help: Package the Malayalam pipeline as a wheel in corpus/wheels.
    script:
      - shelftag package corpus/names-ml -o corpus/wheels
    deps: [corpus/names-ml]

  - name: train-reviews
    help: Train reviews-tr.
    script:
      - >-
        shelftag train "${vars.data}/sentiment/shop-reviews/train.jsonl.gz" --recipe sentiment --lang tr
        --dev "${vars.data}/sentiment/shop-reviews/dev.jsonl.gz" --seed ${vars.seed}
        --meta assets/reviews-meta.json -o corpus/reviews-tr
    deps: ["${vars.data}", configs/sentiment.cfg, assets/reviews-meta.json, components/shelftag]
    outputs: [corpus/reviews-tr]

  - name: wheel-reviews
    help: Package reviews-tr as a wheel in corpus/wheels.
    script:
      - shelftag package corpus/reviews-tr -o corpus/wheels
    deps: [corpus/reviews-tr]

  - name: corpus-offers
    help: Fill our templates and the labelled offers' own. The real rows count three times.
    script:
      - shelftag templates "${vars.offers}/train.jsonl" -o corpus/offers/derived.txt
      - >-
        shelftag fill assets/offers corpus/offers/derived.txt -n 30000 --seed ${vars.seed}
        --values "category=${vars.data}/unlabelled/shopify-taxonomy.jsonl.gz" --add "${vars.offers}/train.jsonl"
        --add "${vars.offers}/train.jsonl" --add "${vars.offers}/train.jsonl" -o corpus/offers/train.jsonl
    deps: ["${vars.offers}", assets/offers, components/shelftag/training/templates]
    outputs: [corpus/offers/train.jsonl]

  - name: train-offers
    help: Train offers-en.
    script:
      - >-
        shelftag train corpus/offers/train.jsonl --dev "${vars.offers}/dev.jsonl" --recipe offers
        --seed ${vars.seed} --meta assets/offers-meta.json -o corpus/offers-en
    deps: [corpus/offers/train.jsonl, configs/offers.cfg, assets/offers-meta.json, components/shelftag]
    outputs: [corpus/offers-en]

  - name: wheel-offers
    help: Package offers-en as a wheel in corpus/wheels.
    script:
      - shelftag package corpus/offers-en -o corpus/wheels
    deps: [corpus/offers-en]

  - name: train-offers-ensemble
    help: Train the ensemble on the same corpus as offers-en.
    script:
      - >-
        shelftag train corpus/offers/train.jsonl --dev "${vars.offers}/dev.jsonl" --recipe ensemble
        --set initialize.components.ensemble.stacking.members.bilstm_crf_from_nothing.recipe=offers
        --seed ${vars.seed} --meta assets/offers-meta.json -o corpus/offers-ensemble
    deps: [corpus/offers/train.jsonl, configs/ensemble.cfg, assets/offers-meta.json, components/shelftag]
    outputs: [corpus/offers-ensemble]

  - name: wheel-offers-ensemble
    help: Package the ensemble as the wheel en_shelftag_offers_ensemble in corpus/wheels.
    script:
      - shelftag package corpus/offers-ensemble --name shelftag_offers_ensemble -o corpus/wheels
    deps: [corpus/offers-ensemble]

  - name: run-study-offers
    help: Compare sources, members and ensembles on offers. It resumes where it stopped.
    script:
      - shelftag study configs/studies/offers.yml --data "${vars.data}" -o corpus/studies/offers

  - name: run-study-reviews
    help: Compare seven embeddings under six networks on Turkish reviews. It resumes where it stopped.
    script:
      - shelftag study configs/studies/reviews.yml --data "${vars.data}" -o corpus/studies/reviews

  - name: train-matching
    help: Rebuild the shipped matching model from assets/matching and the data folder.
    script:
      - shelftag fit-matcher "${vars.data}" assets/matching -o components/shelftag/matching/shipped/model.npz

  - name: corpus
    help: Make the train, dev and pool files from the data folder.
    script:
      # Instacart's terms allow evaluation only.
      - shelftag prepare "${vars.data}" ${vars.name} --meta ${vars.meta} -o ${vars.work}/data --skip-source instacart
    deps: ["${vars.data}", components/shelftag/training]
    outputs: ["${vars.work}/data"]

  - name: vectors
    help: Train the fastText table on the pool.
    script:
      - shelftag vectors ${vars.work}/data/pool.jsonl --lang ${vars.lang} -o ${vars.work}/vectors
    deps: ["${vars.work}/data/pool.jsonl", components/shelftag/vectors]
    outputs: ["${vars.work}/vectors"]

  - name: train
    help: Train the tagger on the labelled rows.
    script:
      - >-
        shelftag train ${vars.work}/data/train.jsonl --dev ${vars.work}/data/dev.jsonl --lang ${vars.lang}
        --base none --vectors ${vars.work}/vectors --seed ${vars.seed} -o ${vars.work}/pipeline
    deps: ["${vars.work}/data", "${vars.work}/vectors", configs/bilstm_crf.cfg, components/shelftag]
    outputs: ["${vars.work}/pipeline"]

  - name: teacher
    help: Fine-tune a transformer on the labelled rows. It needs the transformers extra.
    script:
      - >-
        shelftag train ${vars.work}/data/train.jsonl --dev ${vars.work}/data/dev.jsonl --lang ${vars.lang}
        --recipe transformer --set components.tagger.model.name=${vars.transformer}
        --set components.tagger.model.rate_factor=${vars.rate_factor} --set training.max_steps=${vars.teacher_steps}
        --set training.eval_frequency=${vars.teacher_steps} --seed ${vars.seed} -o ${vars.work}/teacher
    deps: ["${vars.work}/data/train.jsonl", configs/transformer.cfg, components/shelftag/taggers/transformer]
    outputs: ["${vars.work}/teacher"]

  - name: lessons
    help: Label the most varied texts of the pool with the transformer and the tagger together.
    script:
      - >-
        shelftag teach ${vars.work}/data/pool.jsonl -p ${vars.work}/teacher -p ${vars.work}/pipeline
        --limit ${vars.taught_texts} -o ${vars.work}/lessons.npz
    deps: ["${vars.work}/data/pool.jsonl", "${vars.work}/teacher", "${vars.work}/pipeline"]
    outputs: ["${vars.work}/lessons.npz"]

  - name: distil
    help: Train a title pipeline, as shipped, on the lessons and on the labelled and altered rows.
    script:
      - >-
        shelftag train ${vars.work}/data/train-and-altered.jsonl --dev ${vars.work}/data/dev.jsonl
        --lang ${vars.lang} --recipe distilled --vectors ${vars.work}/vectors --lessons ${vars.work}/lessons.npz
        --meta ${vars.meta} --seed ${vars.seed} -o ${vars.work}/distilled
    deps: ["${vars.work}/lessons.npz", "${vars.work}/vectors", configs/distilled.cfg, components/shelftag]
    outputs: ["${vars.work}/distilled"]

  - name: evaluate
    help: Score the pipeline on the dev rows.
    script:
      - shelftag evaluate ${vars.work}/data/dev.jsonl -p ${vars.work}/pipeline -o ${vars.work}/scores.json
    deps: ["${vars.work}/data/dev.jsonl", "${vars.work}/pipeline", components/shelftag]
    outputs: ["${vars.work}/scores.json"]

  - name: wheel
    help: Package the pipeline as a wheel in corpus/wheels.
    script:
      - shelftag package ${vars.work}/pipeline --name shelftag_titles -o corpus/wheels
    deps: ["${vars.work}/pipeline"]

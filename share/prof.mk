# prof.mk - rules that analyse profiles rank by rank, for GNU make. See prof-cookbook(7).
#
#	PROFILES = old new
#	include /usr/local/share/prof/prof.mk
#
# Each rank's folder is read by a job of its own into prof-out/NAME/ranks/FOLDER/, and again only
# when it has changed. The results in prof-out/NAME/ are merged from there.

PROF_OUT ?= prof-out
PROF_FLAGS ?=
PROF_KERNEL_KEYS ?= type,core

ifeq ($(strip $(PROFILES)),)
$(error set PROFILES to one or more profile directories)
endif

prof_name = $(notdir $(lastword $(abspath $1)))
prof_quote = '$(subst ','\'',$1)'
prof_names := $(foreach profile,$(PROFILES),$(call prof_name,$(profile)))

ifneq ($(words $(PROFILES)),$(words $(sort $(prof_names))))
$(error the last names in PROFILES must differ: $(prof_names))
endif

# The flags, with each of these joined to its argument, so that a rule can take or leave it.
prof_empty :=
prof_comma := ,
prof_space := $(prof_empty) $(prof_empty)
prof_join = $(subst $(prof_space)$1$(prof_space),$(prof_space)$2,$3)
prof_flags := $(call prof_join,--step,--step=,$(call prof_join,--time,--time=,\
	$(call prof_join,--rank,--rank=,$(call prof_join,-r,--rank=,$(prof_space)$(strip $(PROF_FLAGS))))))
prof_manner := $(filter -q --quiet --strict,$(prof_flags))
prof_by_rank := $(filter --rank=% -r%,$(prof_flags))
prof_by_event := $(filter --step=% --time=%,$(prof_flags))
# Records that have no step or no time are left whole.
prof_unfit.memory := --step=%
prof_unfit.tensors := --step=%
prof_unfit.modules := --step=%
prof_unfit.steps := --time=%
prof_unfit.links := --time=%
# $(call prof_flags_for,KIND,RANKS): a folder is asked only for those chosen ranks that it has.
prof_flags_for = $(if $(prof_unfit.$1)$(prof_by_rank),\
	$(filter-out $(prof_unfit.$1) $(prof_by_rank),$(prof_flags)),$(PROF_FLAGS))\
	$(and $(prof_by_rank),$2,--rank=$(subst $(prof_space),$(prof_comma),$2))

# A word KIND:FOLDER for each kind of record that a rank has, and rank.RANK:FOLDER. A path that make
# would misread, or a failure, gives a word without a colon. A cluster's summary is left out where
# it would repeat the ranks beside it.
prof_survey = $(shell (cd $1 && prof-export ranks --skip-bad --tsv --no-header -c has,path,rank \
	$(filter -q --quiet,$(prof_flags)) $(prof_by_rank) . || echo failed) | \
	LC_ALL=C awk -F '\t' 'NF != 3 || $$2 ~ /[^-+@.\/_a-zA-Z0-9\200-\377]/ { print "unfit"; next } \
	$$2 ~ /cluster_analysis_output$$/ && others { next } { others += $$2 !~ /cluster_analysis_output$$/ } \
	{ sub(/^\.\//, "", $$2); for (n = split($$1, has, /[^-a-z]+/); n; n--) print has[n] ":" $$2 } \
	$$3 != "" { print "rank." $$3 ":" $$2 }')

# $(call prof_folders,NAME,KINDS): the folders that have any of those kinds.
prof_folders = $(sort $(foreach kind,$2,$(patsubst $(kind):%,%,$(filter $(kind):%,$(prof_has.$1)))))
# $(call prof_ranks,NAME,FOLDER): the chosen ranks in it, if there is a choice.
prof_ranks = $(if $(prof_by_rank),$(patsubst rank.%:$2,%,$(filter rank.%:$2,$(prof_has.$1))))
# $(call prof_parts,NAME,KINDS,FILE): that file of each such folder.
prof_parts = $(patsubst %,$(PROF_OUT)/$1/ranks/%/$3,$(call prof_folders,$1,$2))
prof_records = $(call prof_parts,$1,$2,$2.csv)

# Times alone cannot tell what is stale: tar and rsync keep those of an older capture, and a choice
# has none. So a result depends on an empty file that is named after all that it is made from.
prof_sum = $(firstword $(shell $1 | cksum))
prof_signature = $(call prof_sum,{ echo $(call prof_quote,$(PROF_KERNEL_KEYS) $(PROF_FLAGS)); \
	cd $1 && LC_ALL=C find -L . -maxdepth 3 -regextype egrep -type f \
	-regex '\./([^/]*/|PROF_[^/]*/[^/]*/)?[^/]*\.(csv|json|db|txt)(\.gz|-wal)?' \
	-printf '%p %s %T@ %C@\n' | LC_ALL=C sort; })

# $(call prof_stamp_rule,PREFIX,SIGNATURE)
define prof_stamp_rule
$1.$2:
	@mkdir -p $$(@D) && rm -f $1.* && touch $$@
endef

.PHONY: prof-all
prof-all:

# $(call prof_folder_rules,OUTPUT,FOLDER,SIGNATURE,RANKS)
define prof_folder_rules
prof_signatures += $3
$(call prof_stamp_rule,$1/.read,$3)
$1/%.csv: $1/.read.$3
	prof-export $$* $$(call prof_flags_for,$$*,$4) -o $$@ $2
$1/kernels.sum: $1/.read.$3
	prof-kernels --by $$(PROF_KERNEL_KEYS) $$(call prof_flags_for,kernels,$4) -o $$@ $2
$1/api.sum: $1/.read.$3
	prof-api $$(call prof_flags_for,api,$4) -o $$@ $2
endef

# $(call prof_merge_rule,NAME,RESULT,PARTS,COMMAND)
define prof_merge_rule
ifneq ($3,)
prof-all: $(PROF_OUT)/$1/$2
$(PROF_OUT)/$1/$2: $3 $(prof_stamp.$1)
	$4 $(prof_manner) -o $$@ $3
endif
endef

# $(call prof_profile_rules,NAME,DIRECTORY)
define prof_profile_rules
prof_has.$1 := $$(call prof_survey,$2)
ifneq ($$(filter unfit,$$(prof_has.$1)),)
$$(error $2: cannot list its ranks, or their paths hold characters that make would misread)
endif
prof_all_folders := $$(sort $$(foreach word,$$(prof_has.$1),$$(lastword $$(subst :, ,$$(word)))))
prof_signatures :=
$$(foreach folder,$$(prof_all_folders),\
	$$(eval $$(call prof_folder_rules,$(PROF_OUT)/$1/ranks/$$(folder),$2/$$(folder),$$(call \
	prof_signature,$2/$$(folder)),$$(call prof_ranks,$1,$$(folder)))))
prof_signature.$1 := $$(call prof_sum,echo $$(prof_signatures))
prof_stamp.$1 := $(PROF_OUT)/$1/.whole.$$(prof_signature.$1)
$$(eval $$(call prof_stamp_rule,$(PROF_OUT)/$1/.whole,$$(prof_signature.$1)))
prof_baseline := $$(prof_signature.$(firstword $(prof_names)))
$$(eval $$(call prof_stamp_rule,$(PROF_OUT)/$1/.baseline,$$(prof_baseline)))

# Statistics have no steps or times to choose from.
prof_merge = $$(eval $$(call prof_merge_rule,$1,$$1,$$2,$$3))
$$(call prof_merge,kernels.csv,\
	$$(call prof_parts,$1,kernels $(if $(prof_by_event),,kernel-stats),kernels.sum),\
	prof-kernels --by $$(PROF_KERNEL_KEYS))
$$(call prof_merge,api.csv,$$(call prof_parts,$1,calls $(if $(prof_by_event),,api),api.sum),prof-api)
$$(call prof_merge,steps.csv,$$(call prof_records,$1,steps),prof-steps)
$$(call prof_merge,memory.csv,$$(call prof_records,$1,memory),prof-memory)
$$(call prof_merge,comm.csv,$$(call prof_records,$1,comm),prof-comm)
$$(call prof_merge,stragglers.csv,$$(call prof_records,$1,comm),prof-comm stragglers)
$$(call prof_merge,links.csv,$$(call prof_records,$1,links),prof-comm links)

# These two read whole profiles: they must see the steps and the ranks together.
$(PROF_OUT)/$1/report.html: $$(prof_stamp.$1)
	prof-report $$(filter-out --time=%,$$(prof_flags)) -o $$@ $2
$(PROF_OUT)/$1/diff.csv: $$(prof_stamp.$1) $(PROF_OUT)/$1/.baseline.$$(prof_baseline)
	prof-diff --per-step $$(PROF_FLAGS) -o $$@ $(firstword $(PROFILES)) $2
endef

$(foreach profile,$(PROFILES),\
	$(eval $(call prof_profile_rules,$(call prof_name,$(profile)),$(profile:%/=%))))

$(PROF_OUT)/%/steps.svg: $(PROF_OUT)/%/steps.csv
	prof-plot bars --svg -o $@ $<
$(PROF_OUT)/%/links.svg: $(PROF_OUT)/%/links.csv
	prof-plot heat --svg -o $@ $<
$(PROF_OUT)/%.txt: $(PROF_OUT)/%.csv
	prof-table -o $@ $<
$(PROF_OUT)/%.md: $(PROF_OUT)/%.csv
	prof-table --markdown -o $@ $<

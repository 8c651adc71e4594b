#include "proof/evidence.h"

ScLoneVisit sc_lone_visit(ScAnswer *answer, const ScJson *wants)
{
    ScVisit *visit = g_new0(ScVisit, 1);
    ScLoneVisit lone = {{visit, 1, 1, .wants = wants}, g_ptr_array_new()};

    g_ptr_array_add(lone.answers, answer);
    visit->answers = lone.answers;
    return lone;
}

void sc_lone_visit_clear(ScLoneVisit *lone)
{
    g_free((ScVisit *)lone->evidence.visits);
    g_ptr_array_unref(lone->answers);
}

void sc_evidence_read(const ScEvidence *evidence, ScTable *table)
{
    g_ptr_array_set_size(table->rows, 0);
    g_ptr_array_set_size(table->answers, 0);
    for (guint i = 0; i < evidence->count; i++)
        sc_table_read(table, sc_visit_answer(&evidence->visits[i]), evidence->visits[i].arguments);
}

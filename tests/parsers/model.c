/* SMV, AIGER and BTOR2. What loads is also proved, briefly. */
#include "canreach/canreach.h"
#include "parsers/parsers.h"

#include <string.h>
#include <unistd.h>

/* A few bytes can ask for millions of gates, so reading has a limit too. */
static const double reading_seconds = 0.2, proving_seconds = 0.02;

bool try_model(const uint8_t *data, size_t size)
{
    struct scratch_file file = scratch_file(data, size);
    struct canreach *context = canreach_new();
    canreach_set_jobs(context, 1);
    canreach_set_limits(context, reading_seconds, 0);
    struct canreach_model *model = canreach_model_load(context, file.path);
    bool loads = model;
    require(loads || strstr(canreach_error(context), file.path), "a refusal names the file",
            canreach_error(context));
    canreach_set_limits(context, proving_seconds, 0);
    check_outcome(context, loads ? canreach_prove(context, model, NULL) : NULL);
    canreach_model_free(model);
    canreach_free(context);
    close(file.fd);
    return loads;
}

/* Finds the local file that a nested stack's template is in. */
#include "network/aws/cloudformation/stack.h"

#include <string.h>

struct file *file_new(struct cfn *cfn, const struct source *source, const struct node *root)
{
    struct file *file = ARENA_NEW(cfn->arena, struct file);
    g_autofree char *real = realpath(source->path, NULL);
    const char *slash = strrchr(source->path, '/'), *name = slash ? slash + 1 : source->path;
    *file = (struct file){source, root, arena_strdup(cfn->arena, real ?: source->path),
                          arena_strndup(cfn->arena, name, strcspn(name + 1, ".") + 1)};
    return file;
}

struct file *file_beside(struct cfn *cfn, file_vec *known, const struct file *file,
                         const char *path)
{
    g_autofree char *folder = g_path_get_dirname(file->source->path);
    if (g_str_has_prefix(path, "./"))
        path += 2;
    g_autofree char *joined = g_path_is_absolute(path) || strcmp(folder, ".") == 0
                                  ? g_strdup(path)
                                  : g_build_filename(folder, path, NULL);
    g_autofree char *real = realpath(joined, NULL);
    if (!real || !g_file_test(real, G_FILE_TEST_IS_REGULAR))
        return NULL;
    VEC_EACH (other, known)
        if (strcmp((*other)->real_path, real) == 0)
            return *other;
    struct source *source = source_read(cfn->diags, joined);
    const struct node *documents =
        source ? document_parse(cfn->arena, source, cfn->diags, cfn->reading->budget) : NULL;
    if (!node_count(documents))
        return NULL;
    cfn->input_size += source->size;
    vec_push(cfn->arena, known, file_new(cfn, source, documents->items));
    return vec_last(known);
}

bool type_nests(const char *type_name)
{
    return strcmp(type_name, "AWS::CloudFormation::Stack") == 0 ||
           strcmp(type_name, "AWS::Serverless::Application") == 0;
}

static struct datum location(struct declaration *declaration)
{
    bool is_sam = declaration_is(declaration, "AWS::Serverless::Application");
    return declaration_property(declaration, is_sam ? "Location" : "TemplateURL");
}

/* How many whole folder and file names the two paths have in common at their ends. */
static unsigned common_ending(const char *a, const char *b)
{
    size_t i = strlen(a), j = strlen(b);
    unsigned count = 0;
    for (; i && j && a[i - 1] == b[j - 1]; i--, j--)
        count += a[i - 1] == '/';
    /* In "${Prefix}vpc.yaml", the prefix ends with a slash. */
    return count + (j && b[j - 1] == '/' && (!i || g_ascii_iscntrl(a[i - 1])));
}

/* The input whose path ends most like the URL, if only one does. */
static struct file *template_at_url(struct cfn *cfn, const char *url, const struct file *parent)
{
    struct file *best = NULL;
    unsigned most = 0;
    VEC_EACH (file, &cfn->templates) {
        unsigned common = *file == parent ? 0 : common_ending(url, (*file)->real_path);
        if (common && common >= most)
            best = common > most ? *file : NULL;
        most = MAX(most, common);
    }
    return best;
}

struct file *nested_template(struct declaration *declaration)
{
    struct cfn *cfn = declaration->stack->cfn;
    const struct file *parent = declaration->stack->file;
    if (!type_nests(declaration->type_name))
        return NULL;
    const char *asset = node_get_text(node_get(declaration->node, "Metadata"), "aws:asset:path");
    struct file *file = asset ? file_beside(cfn, &cfn->templates, parent, asset) : NULL;
    struct datum url = location(declaration);
    if (file || url.kind != DATUM_TEXT)
        return file;
    if (!strstr(url.text, "://") && !datum_doubt(cfn, url))
        return file_beside(cfn, &cfn->templates, parent, url.text);
    const char *slash = strrchr(url.text, '/');
    return template_at_url(cfn, url.text, parent) ?: cdk_asset(cfn, slash ? slash + 1 : url.text);
}

const char *nested_stack_doubt(struct declaration *declaration)
{
    struct cfn *cfn = declaration->stack->cfn;
    struct datum url = location(declaration);
    const char *slash = url.kind == DATUM_TEXT ? strrchr(url.text, '/') : NULL;
    const char *name = slash ? slash + 1 : url.kind == DATUM_TEXT ? url.text : "its file";
    return arena_printf(cfn->arena,
                        "the template of the nested stack %s is not among the inputs; give %s",
                        declaration->logical_id, text_shown(cfn, name));
}

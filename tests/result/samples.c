#include "result/samples.h"

#include "base/file.h"

json_t *sample_run(const char *started) {
    char *text = scratch_format(
        "{'format':1,'complete':true,'started':'%s','sampling':{'rounds':3,'samples':1},"
        "'tool':{'version':'0.1.0','commit':'abc'},'host':{'cpu':'CPU','os':'Linux','environment':{'VK_X':'1'"
        "}},"
        "'device':{'name':'Card \u00e9\U0001f600','vendor':'Maker','type':'discrete','driver':'Driver 1.0',"
        "'vulkan':'1.3','queue_family':0,'layers':['validation'],'timestamps':{'distrusted':'they stand'}},"
        "'findings':[{'id':'first_call','text':'It took a while.','value':5,'unit':'ns','cases':['a/b']}],"
        "'cases':[{'id':'" SAMPLE_MATMUL "','revision':2,'status':'verified','batch':4,'spirv':'f00',"
        "'config':{'tile':'wide'},'work':{'value':4000000,'unit':'FLOP'},'metrics':{"
        "'execute':{'note':'a "
        "\\\"note]','rounds':[[1000000],[2000000],[3000000]]},'pipeline':{'rounds':[[5000000]]}}},"
        "{'id':'memory/read/bytes=1000','status':'verified','work':{'value':1000,'unit':'B'},"
        "'metrics':{'execute':{'rounds':[[500]]}}},"
        "{'id':'alu/fma/type=f32,n=1048576','status':'verified','work':{'value':8000000,'unit':'FLOP'},"
        "'metrics':{'execute':{'rounds':[[1000000]]}}},"
        "{'id':'matmul/tiled/type=f64,m=64','status':'skipped','reason':'no doubles'},"
        "{'id':'reduce/shared/n=8','status':'wrong','reason':'off by 1','work':{'value':8,'unit':'B'},"
        "'metrics':{'execute':{'rounds':[[777]]}}},"
        "{'id':'atomic/race/n=8','status':'unchecked','primary':'lost',"
        "'metrics':{'lost':{'unit':'updates','rounds':[[0]]}}}]}",
        started);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    return scratch_json(text);
}

void sample_set(json_t *run, const char *path, const char *text) {
    assert_int_equal(json_string_set(json_at(run, path), text), 0);
}

void sample_write(const char *path, const char *text) {
    struct vb_error error;
    assert_ok(vb_file_make_parents(path, &error), error);
    scratch_write(path, text, strlen(text));
}

void sample_save(const char *path, const json_t *run) {
    sample_write(path, "");
    assert_int_equal(json_dump_file(run, path, JSON_COMPACT), 0);
}
